"""Release 0.2.0, taken from this repository's history, writes the same boards as this code, in turn."""

from itertools import cycle, product

import pytest

from tests.support.model import RECORDS, walk_against_the_model
from tests.support.model_history import walk_through_history

RULES = [("desc", "add", "first"), ("asc", "best", "shared"), ("desc", "set", "dense"), ("asc", "add", "shared")]
RULES += [("desc", "best", "first"), ("desc", "add", "shared"), ("asc", "set", "first")]


def cases(kinds):
    """Each kind of record on each kind of board, of which one for each record runs by default. The rules take turns."""
    rules, all_records = cycle(RULES), {"plain": None, **RECORDS}
    for (n, (name, records)), (k, (kind, more)) in product(enumerate(all_records.items()), enumerate(kinds)):
        order, mode, ties = next(rules)
        if records and "matches" in records and not (mode == "set" and "rounds" in records):
            mode = "add"
        marks = [] if k == n % len(kinds) else [pytest.mark.long]
        label = f"{name}-{order}-{mode}-{ties}-{kind}-{more}"
        yield pytest.param((order, mode, ties, kind), records, more, id=label, marks=marks)


@pytest.fixture(params=["this reads", pytest.param("0.2.0 reads", marks=pytest.mark.long)])
def servers(request, blocking, second_release_server):
    """The one that reads and writes, and the one that only writes."""
    return (blocking, second_release_server) if request.param == "this reads" else (second_release_server, blocking)


@pytest.mark.parametrize(
    ("rules", "records", "has_seasons"), list(cases([(None, False), (None, True), ("sum", True), ("best", True)]))
)
def test_both_write_one_board_in_turn(servers, raw, rules, records, has_seasons):
    seasons = raw if has_seasons else None
    walk_against_the_model(servers[0], *rules, raw=seasons, records=records, also_writing=servers[1], length=100)


@pytest.mark.parametrize(
    ("rules", "records", "history"),
    list(cases([(None, "all"), ("daily", "all"), ("window", "all"), ("sum", "all"), (None, 8), ("best", 8)])),
)
def test_both_undo_backdate_and_freeze_in_turn(servers, rules, records, history):
    walk_through_history(servers[0], *rules, records, history=history, also_writing=servers[1])
