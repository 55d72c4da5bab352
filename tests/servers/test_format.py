"""format-1.json is what a server held after writes in format 1. Every later release must open it, whole."""

import json
from dataclasses import astuple
from pathlib import Path

import pytest

from leaderboard import BannedError, LeaderboardError, NewerFormatError


@pytest.fixture
def sample(raw):
    for command in json.loads(Path(__file__).with_name("format-1.json").read_text()):
        raw.execute_command(*(word.encode("latin-1") for word in command))


def test_format_1_opens(server, sample):
    laps, dense, arena = server.board("laps"), server.board("{eu}:dense"), server.game("arena")
    assert server.names() == ["arena", "laps", "{eu}:dense"]
    assert (laps.rules().order, laps.rules().display) == ("asc", "time")
    assert laps.get_top() == [("m", 96.012), ("z", 96.012), ("a", 96.012)]
    assert laps.profile("m") == {"username": "Mara"}
    assert laps.submit("z", 1, id="lap 2").duplicate
    with pytest.raises(BannedError):
        laps.submit("cheat", 1)
    assert laps.unban("cheat")
    assert astuple(laps.entry("cheat"))[:3] == (2, "cheat", 96.012)
    assert [entry.rank for entry in dense.page()] == [1, 1, 2]
    assert arena.seasons()[-1].label == "1"
    assert arena.season("1").get_top() == [("c", 8), ("a", 5), ("b", 3), ("d", 2)]
    assert [arena.submit(player, 1).league for player in "abcd"] == ["high", "low", "high", "low"]


@pytest.mark.parametrize(
    ("rules", "error"),
    [
        ('{"format":3,"new":1}', NewerFormatError),
        ("[", LeaderboardError),
        ('{"format":1,"mode":"\'..1"}', LeaderboardError),
    ],
)
def test_a_newer_or_damaged_format_is_refused(board, raw, rules, error):
    board.submit("a", 1)
    raw.set("ranktop:{scores}:rules", rules)
    for call, *arguments in (("page",), ("submit", "a", 1), ("create",), ("delete",)):
        with pytest.raises(error, match=r"upgrade ranktop|damaged"):
            getattr(board, call)(*arguments)
    assert raw.zscore("scores", "a") == raw.delete("ranktop:{scores}:rules") == 1
