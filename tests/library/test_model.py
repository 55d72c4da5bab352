"""Random operations under every combination of rules, against a model in plain Python."""

import pytest

from tests.support.model import run_against_the_model, walk_against_the_model

every_order = pytest.mark.parametrize("order", ["desc", "asc"])
every_tie_rule = pytest.mark.parametrize("ties", ["shared", "dense", "first"])
every_kind = pytest.mark.parametrize("kind", [None, 3, "sum", "best"], ids=["plain", "capped", "game-sum", "game-best"])


@every_kind
@every_tie_rule
@pytest.mark.parametrize("mode", ["add", "set", "best"])
@every_order
def test_against_the_model(blocking, order, mode, ties, kind):
    run_against_the_model(blocking, order, mode, ties, kind)


@every_kind
@every_tie_rule
@pytest.mark.parametrize(("order", "mode"), [("desc", "add"), ("asc", "best")])
def test_against_the_model_with_seasons(server, raw, order, mode, ties, kind):
    walk_against_the_model(server, order, mode, ties, kind, raw=raw)


@every_kind
@every_tie_rule
@pytest.mark.parametrize("connect", ["asyncio"], indirect=True)
def test_against_the_model_under_asyncio(server, ties, kind):
    walk_against_the_model(server, "desc", "add", ties, kind)
