"""On a 32-bit server, Lua's %d and %x hold only a C long. Here each script's `string.format` is as narrow."""

import hashlib
from dataclasses import replace

import pytest

from leaderboard.storage import binding

NARROW_FORMAT = """
local function narrow_format(form, ...)
  local values, n = {...}, 0
  for kind in string.gmatch(form, '%%[%d.]*(%a)') do
    n = n + 1
    if kind == 'd' then values[n] = math.max(-2^31, math.min(values[n], 2^31 - 1)) end
    if kind == 'x' then values[n] = math.min(values[n], 2^32 - 1) end
  end
  return string.format(form, unpack(values))
end
"""


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    def assemble(*arguments, real=binding.assemble):
        script = real(*arguments)
        source = script.source.replace("string.format", "narrow_format").replace("\n", NARROW_FORMAT, 1)
        return replace(script, source=source, sha=hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())

    monkeypatch.setattr(binding, "assemble", assemble)


@pytest.mark.parametrize("rules", [{}, {"ties": "dense"}, {"leagues": ["low", "high"], "every": "day", "keep": 1}])
def test_large_scores_and_expiries(board, rules):
    board.create(**rules)
    with board.events() as events:
        assert [board.submit("a", amount).score for amount in (5 * 10**9, 1, -(2**40))][:2] == [5e9, 5e9 + 1]
        assert {events.get(10).score for _ in range(3)} <= {5e9, 5e9 + 1, 5e9 + 1 - 2**40}
    board.submit_many([("b", 5 * 10**9), ("b", 1)])
    board.set_expiry(3600)
    assert (board.get_top(), 3500 < board.get_ttl() <= 3600) == ([("b", 5e9 + 1), ("a", 5e9 + 1 - 2**40)], True)


@pytest.mark.parametrize("tiebreak", [[], ["penalty:asc"]])
def test_the_first_to_reach_a_score_stays_ahead(board, tiebreak):
    board.create(ties="first", tiebreak=tiebreak)
    for player in "bca":
        board.submit(player, 1)
    assert [entry.player for entry in board.page()] == list("bca")
