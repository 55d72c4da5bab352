"""Which of the optional Lua modules a board's scripts have."""

from itertools import compress

from leaderboard.model.rules import Rules
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script

AMENDMENT_COST = 25
"""Amending a league's list of moves for one score costs about as much as listing this many players anew."""


def of(layout: Layout, script: Script) -> frozenset[str]:
    """The names of the modules, and a few more that only `Script.requires` asks for."""
    rules, season, options = layout.rules, layout.season, script.options
    indexed = rules.has_index and not layout.ignores_index
    by_score = indexed and not rules.has_sort_keys
    stamped = indexed and rules.ties == "first"
    backdated, frozen = script.is_backdated, rules.has_freeze and not layout.staged
    notes_moves = rules.promote and not rules.cohort and season == layout.current
    takes_live_scores = script.takes_scores and not (backdated or layout.staged)
    plain = _is_one_set(rules) and season == layout.current and not rules.ends
    reads_cohort = layout.cohort or (script.finds_player and not layout.league)
    present = {
        # Writes.
        "ids": "ids" in options,
        "shared_ids": "ids" in options,
        "foreign_sets": "moderation" in options and not layout.stored_rules,
        "seasons": season,
        "current_season": season and not (layout.chosen_by_label and layout.is_over and rules.keep is None),
        "claims": backdated and (layout.is_over or rules.ends),
        # Order and records.
        "indexed out_of_step": indexed,
        "dense_ties": by_score and rules.ties == "dense",
        "first_ties": by_score and rules.ties == "first",
        "sort_keys": indexed and rules.has_sort_keys,
        "distinct_keys": indexed and rules.has_sort_keys and rules.ties == "dense",
        "stamps": stamped,
        "arrivals": stamped or frozen,
        "records": rules.has_records,
        "rounds": rules.rounds,
        "teams": rules.members,
        # Scores.
        "values": rules.has_records and not rules.folds_in_python,
        "swap": rules.folds_in_python,
        "head_to_head": rules.head_to_head,
        "plain plain_score": plain and not (layout.must_hold_scores or backdated),
        "plain_log": rules.history,
        "plain_batch": "bulk" in options and is_single_set(rules) and not backdated,
        "bulk": "bulk" in options and takes_rows_in_bulk(rules) and not backdated,
        "moments": backdated or frozen or rules.span or rules.history,
        "backdating": backdated,
        "freeze": frozen,
        "history log log_entries losses": rules.history,
        "replays": backdated and rules.history and not layout.staged,
        # Games.
        "board": not rules.leagues,
        "game leagues membership hall zones": rules.leagues,
        "due_moves promotion": notes_moves,
        "wide_zones": notes_moves and (rules.promote or 0) > AMENDMENT_COST and takes_live_scores,
        "past_moves": rules.leagues and layout.is_over and not (layout.staged or rules.cohort),
        "cohorts seating pass_seat": rules.cohort,
        "pending_moves": rules.cohort and season,
        "cohort_promotion": rules.cohort and season and (season == layout.current or script.takes_scores),
        "cohort_view": rules.cohort and reads_cohort and not script.writes,
    }
    return frozenset(" ".join(compress(present, present.values())).split())


def is_single_set(rules: Rules) -> bool:
    """Whether nothing but one sorted set depends on a score."""
    return _is_one_set(rules) and not rules.history


def _is_one_set(rules: Rules) -> bool:
    return not (rules.has_index or rules.has_records or rules.folds_in_python or _goes_row_by_row(rules))


def _goes_row_by_row(rules: Rules) -> bool:
    return bool(rules.ties != "shared" or rules.leagues or rules.cap or rules.span or rules.has_freeze)


def takes_rows_in_bulk(rules: Rules) -> bool:
    """Whether a step of a batch can store each player once. A single set has a faster way still."""
    return not (_goes_row_by_row(rules) or is_single_set(rules))
