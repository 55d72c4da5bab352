"""Random operations under every combination of rules, against a model in plain Python."""

from itertools import cycle, product

import pytest

from tests.support.model import RECORDS, run_against_the_model, walk_against_the_model
from tests.support.model_history import walk_through_history

every_tie_rule = pytest.mark.parametrize("ties", ["shared", "dense", "first"])
every_kind = pytest.mark.parametrize("kind", [None, 3, "sum", "best"], ids=["plain", "capped", "game-sum", "game-best"])


@every_kind
@every_tie_rule
@pytest.mark.parametrize(
    ("order", "mode"),
    [
        *[("desc", "add"), ("asc", "set"), ("desc", "best")],
        *(pytest.param(*each, marks=pytest.mark.long) for each in [("asc", "add"), ("desc", "set"), ("asc", "best")]),
    ],
)
@pytest.mark.sampled
def test_against_the_model(blocking, order, mode, ties, kind):
    run_against_the_model(blocking, order, mode, ties, kind)


@every_kind
@every_tie_rule
@pytest.mark.parametrize(("order", "mode"), [("desc", "add"), ("asc", "best")])
@pytest.mark.sampled
def test_against_the_model_with_seasons(blocking, raw, order, mode, ties, kind):
    walk_against_the_model(blocking, order, mode, ties, kind, raw=raw)


@every_kind
@every_tie_rule
@pytest.mark.parametrize("connect", ["asyncio"], indirect=True)
def test_against_the_model_under_asyncio(server, ties, kind):
    walk_against_the_model(server, "desc", "add", ties, kind)


def with_records():
    """Each kind of record with each order, mode and tie rule. The kinds of board take turns among those."""
    for name, records in RECORDS.items():
        kinds = cycle([(None, False), ("sum", True), (3, False), (None, True), ("best", True)])
        for order, mode, ties in product(["desc", "asc"], ["add", "set", "best"], ["shared", "dense", "first"]):
            kind, has_seasons = next(kinds)
            if kind == 3 and (mode == "add" or "rounds" in records):
                kind = None
            if "matches" not in records or mode == "add" or (mode == "set" and "rounds" in records):
                label = f"{name}-{order}-{mode}-{ties}-{kind}{'-seasons' * has_seasons}"
                yield pytest.param(records, order, mode, ties, kind, has_seasons, id=label)


@pytest.mark.parametrize(("records", "order", "mode", "ties", "kind", "has_seasons"), list(with_records()))
@pytest.mark.sampled
def test_records_against_the_model(blocking, raw, records, order, mode, ties, kind, has_seasons):
    walk_against_the_model(
        blocking, order, mode, ties, kind, raw=raw if has_seasons else None, records=records, length=120
    )


@pytest.mark.parametrize("records", RECORDS.values(), ids=RECORDS)
@pytest.mark.parametrize("connect", ["asyncio"], indirect=True)
@pytest.mark.sampled
def test_records_against_the_model_under_asyncio(server, raw, records):
    walk_against_the_model(server, "desc", "add", "first", "sum", raw=raw, records=records)


def with_history():
    """Each kind of record on each kind of board. The orders, modes, tie rules and bounds take turns among those."""
    under_first = [("desc", "add", "first"), ("asc", "best", "first"), ("desc", "set", "first")]
    under_shared = [("desc", "best", "shared"), ("asc", "set", "shared"), ("desc", "add", "shared")]
    rules = cycle([*under_first, ("asc", "add", "dense"), *under_shared])
    bounds = cycle(["all", 8])
    for (name, records), kind in product({"plain": None, **RECORDS}.items(), [None, "daily", "window", "sum", "best"]):
        for history in ("all", 8) if records is None else [next(bounds)]:
            order, mode, ties = next(rules)
            if records and "matches" in records and not (mode == "set" and "rounds" in records):
                mode = "add"
            label = f"{name}-{order}-{mode}-{ties}-{kind}-{history}"
            yield pytest.param((order, mode, ties, kind, records), history, id=label)


@pytest.mark.parametrize(("rules", "history"), list(with_history()))
@pytest.mark.sampled
def test_history_against_the_model(blocking, rules, history):
    walk_through_history(blocking, *rules, history=history)


@pytest.mark.parametrize("kind", [None, "window", "sum"])
@pytest.mark.parametrize("connect", ["asyncio"], indirect=True)
def test_history_against_the_model_under_asyncio(server, kind):
    walk_through_history(server, "desc", "add", "shared", kind, None)
