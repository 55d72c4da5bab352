"""Compares an import with the scores that the board already holds, before anything is written."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, filterfalse
from math import isclose, nan
from typing import Any

from click import ClickException

from leaderboard import Leaderboard, Snapshot, scoring, show_score
from ranktop import near_matches
from ranktop.results import first_few
from ranktop.results.checks.finishers import lowest_total_wins
from ranktop.results.combined import Results
from ranktop.results.tables.submissions import as_scores, repeated_rounds, sides_of

MOST_COMPARED = 20_000
"""If both the board and the input have more players than this, only the board's best are compared."""
_NEWCOMERS_MATCHED = 20


def compare(board: Leaderboard, size: int, results: Results, *, all_rows: bool) -> list[str]:
    """Notes on the scores that stay and the players who are new. Raises an error if a total would lack a round."""
    rules = results.plan.rules
    if rules.mode == "add" and not lowest_total_wins(rules) and len(results.players) > MOST_COMPARED:
        return []
    everyone = results.everyone
    players = set(everyone)
    if size <= MOST_COMPARED or len(players) > MOST_COMPARED:
        held = {entry.player: entry.score for entry in board.page(1, MOST_COMPARED)}
    else:
        held = {entry.player: entry.score for entry in board.page(1, near_matches.TOP_PLAYERS)}
        held |= {friend.player: friend.score for friend in board.friends(players) if friend.score is not None}
    is_complete = min(size, len(players)) <= MOST_COMPARED
    absent = [player for player in held if player not in players]
    newcomers = list(dict.fromkeys(filterfalse(held.__contains__, everyone))) if is_complete else []
    if lowest_total_wins(rules) and not all_rows:
        _check_totals(board, results, absent + newcomers if len(held) > len(absent) else [])

    notes = _about_newcomers(newcomers, absent) + (_about_rounds(board, results) if rules.rounds else [])
    if rules.mode != "add":
        unbeaten = _unbeaten(held, results)
        absent_count = size - (len(held) - len(absent)) if is_complete else max(len(absent), size - len(players))
        if count := len(unbeaten) + absent_count:
            who = "1 player keeps" if count == 1 else f"{count:,} players keep"
            notes.append(
                f"{'' if is_complete else 'At least '}{who} a score that the input lacks: "
                f"{first_few(unbeaten + absent) or 'none near the top'}. --replace makes the board match the input."
            )
    return notes


def discarded(board: Leaderboard, snapshot: Snapshot, results: Results) -> list[str]:
    """A note on what --replace takes off: the submissions that the input lacks, or without a history the scores."""
    rules = snapshot.rules
    if not snapshot.size or (rules.every and results.are_backdated):
        return []
    if len(results.players) > MOST_COMPARED or (rules.scoring and not rules.history):
        return [f"The scores of {snapshot.size:,} players are discarded, with any that came from elsewhere."]
    if rules.scoring:
        return _discarded_games(board, results)
    rows: list[Any] = as_scores(list(results.batch()), results.plan.rules)
    given = Counter((row.player, row.score, row.round) for row in rows)
    if rules.history:
        # An entry with nothing in it has only listed a team before its first match.
        standing = (
            e
            for e in board.history(count=MOST_COMPARED)
            if not e.void and (e.amount or any(e.values.values()) or not rules.matches)
        )
        held = Counter((e.player, e.amount or 0, e.round) for e in standing)
    else:
        totals = {entry.player: entry.score for entry in scoring.standings(rows, results.plan.rules)}
        entries = (
            each for each in board.page(1, MOST_COMPARED) if not isclose(each.score, totals.get(each.player, nan))
        )
        held = Counter((each.player, each.score, None) for each in entries)
    lost = [f"{player}: {show_score(score, rules.display)}" for player, score, _ in (held - given).elements()]
    return [f"Scores that the input lacks are discarded ({len(lost):,}): {first_few(lost)}."] if lost else []


def _discarded_games(board: Leaderboard, results: Results) -> list[str]:
    """A history has both sides of a match, so each match is named from the side whose name comes first."""

    def match(*sides: tuple[str, float]) -> str:
        (one, scored), (other, conceded) = sorted(sides)
        return f"{one} {show_score(scored)}-{show_score(conceded)} {other}"

    held = Counter(
        match((e.player, e.values["for"]), (e.opponent, e.values["against"])) if e.opponent else f"a game of {e.player}"
        for e in board.history(count=MOST_COMPARED)
        if not (e.void or (e.opponent and e.opponent < e.player))
    )
    lost = list((held - Counter(match(row[:2], row[2:4]) for row in results.batch())).elements())
    return [f"Results that the input lacks are discarded ({len(lost):,}): {first_few(lost)}."] if lost else []


def _unbeaten(held: Mapping[str, float], results: Results) -> list[str]:
    """The players of the input whose best on the board is better than any of their rows."""
    rules = results.plan.rules
    # A game is read through its hall of fame, where scores are weighted. A round is only a part of a score.
    if rules.mode != "best" or rules.weights or rules.rounds:
        return []
    rows = (row for row in results.batch() if row[0] in held)
    best = {entry.player: entry.score for entry in scoring.standings(rows, replace(rules, cap=None))}
    sign = -1 if rules.order == "asc" else 1
    return [player for player, score in held.items() if sign * best.get(player, score) < sign * score]


def _check_totals(board: Leaderboard, results: Results, one_sided: list[str]) -> None:
    """`one_sided` are the players who are only on the board or only in the input, when others are in both."""
    unfinished = sorted(results.without_result.difference(results.players, [""]))
    short = [friend.player for friend in board.friends(unfinished) if friend.score is not None]
    if short := short or (one_sided if results.are_rounds else []):
        raise ClickException(
            f"the lowest total wins on {board.name!r}, and {first_few(short)} would gain by lacking a result that "
            "others have; import all the rounds in one command with --replace, or pass --all-rows to count such totals"
        )


def _about_newcomers(newcomers: list[str], absent: list[str]) -> list[str]:
    """A new name is probably a typo if it is close to that of a player whom the input lacks."""
    if not newcomers:
        return []
    notes = [f"{len(newcomers):,} new player{'s' * (len(newcomers) > 1)}: {first_few(newcomers)}."]
    for player in newcomers[:_NEWCOMERS_MATCHED]:
        if match := near_matches.closest(player, absent[: near_matches.TOP_PLAYERS]):
            notes.append(f"{player!r} is a new player; did you mean {match!r}?")
    return notes


def _about_rounds(board: Leaderboard, results: Results) -> list[str]:
    """A round that is new may be a renamed one, and a cell that was emptied does not take its score off the board."""
    known, given = results.plan.round_names, set(results.round_names)
    lacking = [name for name in known if name not in given]
    notes = [
        f"{name!r} is a new round; did you mean {match!r}?"
        for name in [name for name in results.round_names if name not in known][:_NEWCOMERS_MATCHED]
        if (match := near_matches.closest(name, lacking))
    ]
    if results.round_order and len(results.players) <= near_matches.TOP_PLAYERS:
        sent = set(chain.from_iterable(map(sides_of, results.submissions)))
        compared = set(known) if len(given) > 1 else given
        held = ((friend.player, name) for friend in board.friends(results.players) for name in friend.rounds)
        if staying := [
            f"{player} in {name}" for player, name in held if name in compared and (player, name) not in sent
        ]:
            notes.append(f"Rounds that the input lacks still count: {first_few(staying)}. --replace takes them off.")
    return notes


def leave_out_unchanged(board: Leaderboard, results: Results) -> None:
    """Drops the rounds that the board has already. On a frozen board, each would show as one more score waiting."""
    if results.are_backdated or results.plan.rules.matches or repeated_rounds(results.submissions):
        return
    entries = {entry.player: entry for entry in board.standings(unfrozen=True)}

    def changed(submissions: Any) -> Any:
        entry = entries.get(submissions[0].player)
        own_values = next((row.values for row in submissions if row.round is None), None) or {}
        if entry is None or entry.values != own_values or entry.data or any(row.data for row in submissions):
            return submissions
        return [row for row in submissions if row.round and (row.values or entry.rounds.get(row.round) != row.score)]

    results.submissions = list(map(changed, results.submissions))
