"""Which folders of lua/ a board's scripts are assembled from, and the constants that are written into them."""

from leaderboard.model.rules import MAX_ROUNDS, Rules
from leaderboard.storage.assembly import Constants
from leaderboard.storage.layout import LONGEST_STEP_BACK, Layout

_AMENDMENT_COST = 25
"""Amending a league's list of moves for one score costs about as much as listing this many players anew."""


def features(layout: Layout) -> tuple[str, ...]:
    """In order: a later feature's part follows an earlier one's of the same name, and may replace its functions."""
    rules = layout.rules
    indexed = rules.has_index and not layout.ignores_index
    by_key, by_score = indexed and rules.has_sort_keys, indexed and not rules.has_sort_keys
    notes_moves = rules.promote and layout.season == layout.current
    single_set = not (indexed or rules.has_records or rules.leagues or rules.cap)
    present = {
        "common": True,
        "board": not rules.leagues,
        "game": rules.leagues,
        "seasons": layout.season,
        "keep": rules.keep is not None,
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
        "stamped": indexed and rules.ties == "first",
        "cap": rules.cap,
        "promotion": rules.promote,
        "moves": notes_moves,
        "wide_zones": notes_moves and (rules.promote or 0) > _AMENDMENT_COST,
        "past_game": rules.leagues and layout.is_over and not layout.staged,
        "bulk_records": takes_records_in_bulk(rules),
        "single_set": single_set,
        "plain": single_set and not layout.season,
        "ambiguous_name": layout.must_hold_scores,
    }
    return tuple(feature for feature, is_present in present.items() if is_present)


def takes_records_in_bulk(rules: Rules) -> bool:
    return rules.has_records and rules.ties == "shared" and not (rules.rounds or rules.leagues or rules.cap)


def constants(layout: Layout) -> Constants:
    """Each has only a few possible values, so that a server never has to keep many scripts."""
    rules, season, current = layout.rules, layout.season, layout.current
    return (
        ("DESCENDING", rules.order == "desc"),
        ("DEFAULT_MODE", rules.mode),
        ("HALL_MODE", "add" if rules.hall == "sum" else "best"),
        ("AMENDMENT_COST", _AMENDMENT_COST),
        ("MOST_ROUNDS", MAX_ROUNDS),
        ("IS_CURRENT_SEASON", season == current),
        ("IS_KEPT", layout.is_kept),
        ("FOLLOWS_CLOCK", not (layout.chosen_by_label and layout.is_over and rules.keep is None)),
        ("LONGEST_STEP_BACK", LONGEST_STEP_BACK * 1000),
    )
