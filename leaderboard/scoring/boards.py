"""A board's whole standings: each player's record, and then the order and the ranks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from leaderboard.model import batches, ranking, records
from leaderboard.model.batches import BatchRows, Columns
from leaderboard.model.needs import check_rows
from leaderboard.model.records import Record, Score
from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules
from leaderboard.scoring.folding import check, fold, is_level
from leaderboard.scoring.rows import scores_of
from leaderboard.scoring.totals import merit


def standings(rows: BatchRows | Columns, rules: Rules) -> list[Entry]:
    """What one season of an empty board with these rules would show after the rows, which count in the order given."""
    columns = batches.checked(rows)
    check_rows("the table", rules, columns)
    found, arrivals = records_of(columns.players, scores_of(columns, rules), rules)
    for player, record in found.items() if rules.folds_in_python else ():
        check(player, record, rules)
    return ranked(found, rules, arrivals, columns.details.get("rounds", ()))[: rules.cap]


def records_of(
    players: Sequence[str], scores: Sequence[Score], rules: Rules
) -> tuple[dict[str, Record], dict[str, int]]:
    """Each player's record and, under `first`, the number of the score with which they reached their place."""
    found: dict[str, Record | None] = {}
    arrivals: dict[str, int] = {}
    if rules.ties == "first":
        for number, (player, score) in enumerate(zip(players, scores, strict=True)):
            old = found.get(player)
            found[player] = fold(old, [score], rules)
            if not is_level(old, found[player], rules):
                arrivals[player] = number
    else:
        by_player: defaultdict[str, list[Score]] = defaultdict(list)
        for player, score in zip(players, scores, strict=True):
            by_player[player].append(score)
        found = {player: fold(None, own, rules) for player, own in by_player.items()}
    return {player: record for player, record in found.items() if record}, arrivals


def ranked(
    found: Mapping[str, Record],
    rules: Rules,
    arrivals: Mapping[str, Any],
    round_order: Iterable[str | None] = (),
    *,
    by_score_alone: bool = False,
) -> list[Entry]:
    """Best first. Under `first`, `arrivals` puts level players in order. Rounds that `round_order` lacks go last."""
    scores = {player: record.score for player, record in found.items()}
    if rules.ties == "first":
        players = sorted(found, key=arrivals.__getitem__)
    else:
        players = ranking.in_id_order(found, rules.order)
    merits = {}
    if rules.has_sort_keys and not by_score_alone:
        merits = {player: merit(record, rules) for player, record in found.items()}
        players.sort(key=merits.__getitem__, reverse=True)
    else:
        players.sort(key=scores.__getitem__, reverse=rules.order == "desc")
    entries = ranking.ranked_among_themselves(players, scores, rules, merits)
    if rules.has_records:
        played = set(chain.from_iterable(record.rounds for record in found.values()))
        names = [name for name in dict.fromkeys(chain(round_order, sorted(played))) if name in played]
        records.attach(entries, [found[player] for player in players], names, rules)
    return entries
