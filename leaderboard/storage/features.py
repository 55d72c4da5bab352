"""Which folders of lua/ a board's scripts are assembled from, and the constants that are written into them."""

from leaderboard.model.rules import COHORT_ROWS_IN_A_STEP, MAX_ROUNDS, Rules
from leaderboard.model.times import CLOCK_SKEW
from leaderboard.storage.assembly import Constants
from leaderboard.storage.layout import LONGEST_STEP_BACK, Layout
from leaderboard.storage.scripts import Script

_AMENDMENT_COST = 25
"""Amending a league's list of moves for one score costs about as much as listing this many players anew."""


def features(layout: Layout, script: Script) -> tuple[str, ...]:
    """In order: a later feature's part follows an earlier one's of the same name, and may replace its functions."""
    rules = layout.rules
    indexed = rules.has_index and not layout.ignores_index
    by_key, by_score = indexed and rules.has_sort_keys, indexed and not rules.has_sort_keys
    promotes = rules.promote and not rules.cohort
    notes_moves = promotes and layout.season == layout.current
    cohort_writes = rules.cohort and script.writes
    backdated, frozen = script.is_backdated, rules.has_freeze and not layout.staged
    timed = backdated or frozen or rules.span or rules.history
    stamped = indexed and rules.ties == "first"
    row_by_row = backdated or "retractions" in script.options
    in_bulk = takes_rows_in_bulk(rules) and not row_by_row
    single_set = not (indexed or rules.has_records or rules.leagues or rules.cap or rules.span or frozen or row_by_row)
    plain = single_set and not (layout.season or rules.ends)
    present = {
        "common": True,
        "board": not rules.leagues,
        "game": rules.leagues,
        "seasons": layout.season,
        "keep": rules.keep is not None,
        "ends": rules.ends,
        "side_keys": indexed or rules.has_records,
        "indexed": indexed,
        "dense": by_score and rules.ties == "dense",
        "first": by_score and rules.ties == "first",
        "score_index": by_score,
        "records": rules.has_records,
        "rounds": rules.rounds,
        "matches": rules.matches,
        "match_rounds": rules.matches and rules.rounds,
        "sort_key": by_key,
        "most_rounds": by_key and rules.rounds and rules.order == "asc",
        "sort_key_dense": by_key and rules.ties == "dense",
        "sort_key_first": by_key and rules.ties == "first",
        "stamped": stamped,
        "cap": rules.cap,
        "promotion": promotes,
        "moves": notes_moves,
        "wide_zones": notes_moves and (rules.promote or 0) > _AMENDMENT_COST and not backdated,
        "past_game": rules.leagues and layout.is_over and not (layout.staged or rules.cohort),
        "bulk_step": in_bulk,
        "bulk_records": in_bulk and rules.has_records and not (timed or rules.ends),
        "single_set": single_set and not rules.history,
        "plain": plain,
        "timed": timed,
        "timed_stamps": timed and stamped,
        "windows": rules.span and script.reach != "season",
        "history": rules.history,
        "bulk_history": rules.history and in_bulk,
        "plain_history": rules.history and plain,
        "frozen": frozen,
        "frozen_rounds": frozen and rules.rounds,
        "late": backdated and rules.history and not layout.staged,
        "backdated": backdated,
        "claimable": backdated and layout.season and (layout.is_over or rules.ends),
        "backdated_stamps": backdated and stamped,
        "cohorts": rules.cohort,
        "cohort_moves": rules.cohort and layout.season,
        "cohort_writes": cohort_writes,
        "cohort_promotion": cohort_writes
        and layout.season
        and (layout.season == layout.current or script.takes_scores),
        "receipts": timed or cohort_writes,
        "cohort_view": rules.cohort
        and not script.writes
        and (layout.cohort or (script.finds_player and not layout.league)),
        "named_cohort": layout.cohort,
        "ambiguous_name": layout.must_hold_scores,
    }
    return tuple(feature for feature, is_present in present.items() if is_present)


def is_single_set(rules: Rules) -> bool:
    """Whether nothing but one sorted set depends on a score."""
    more = rules.has_index or rules.has_records or rules.leagues or rules.cap or rules.span or rules.history
    return not (more or rules.has_freeze)


def takes_rows_in_bulk(rules: Rules) -> bool:
    """Whether a step of a batch can store each player once. A board that needs none of this has a faster way still."""
    goes_row_by_row = rules.rounds or rules.leagues or rules.cap or rules.span or rules.has_freeze
    return bool(rules.has_records or rules.history) and rules.ties == "shared" and not goes_row_by_row


def constants(layout: Layout) -> Constants:
    """Each has only a few possible values, so that a server never has to keep many scripts."""
    rules, season, current = layout.rules, layout.season, layout.current
    return (
        ("DESCENDING", rules.order == "desc"),
        ("DEFAULT_MODE", rules.mode),
        ("TIES", rules.ties),
        ("SCORE_DECIDES_FIRST", not (rules.rounds and rules.order == "asc")),
        ("SCORE_DECIDES_ALL", rules.ties != "first" and not rules.has_sort_keys),
        ("HALL_MODE", "add" if rules.hall == "sum" else "best"),
        ("AMENDMENT_COST", _AMENDMENT_COST),
        ("COHORT_ROWS_IN_A_STEP", COHORT_ROWS_IN_A_STEP),
        ("MOST_ROUNDS", MAX_ROUNDS),
        ("IS_CURRENT_SEASON", season == current),
        ("IS_OVER", layout.is_over),
        ("SUMS_UP", bool(rules.mode == "add" or rules.rounds) and not rules.history),
        ("CLOCK_SKEW", CLOCK_SKEW),
        ("IS_KEPT", layout.is_kept),
        ("FOLLOWS_CLOCK", not (layout.chosen_by_label and layout.is_over and rules.keep is None)),
        ("LONGEST_STEP_BACK", LONGEST_STEP_BACK * 1000),
    )
