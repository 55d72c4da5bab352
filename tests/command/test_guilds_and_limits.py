"""The rules `members`, `attempts`, `min_score` and `max_score`, through the command."""

import json

import pytest


def scores(board):
    return dict(board.get_top())


def test_a_lap_must_lie_within_the_limits(ranktop, blocking):
    ranktop("create", "laps", "--order", "asc", "--display", "time", "--min-score", "0:45.5", "--max-score", "1,000")
    assert (blocking.board("laps").rules().min_score, blocking.board("laps").rules().max_score) == (45.5, 1000)
    assert "no score below 45.5" in ranktop("submit", "laps", "ana", "-5", status=1).stderr.replace("0:", "")
    ranktop("submit", "laps", "ana", "0:45.5")
    ranktop("create", "laps", "--min-score", "none")
    ranktop("submit", "laps", "bo", "3")
    assert scores(blocking.board("laps")) == {"bo": 3, "ana": 45.5}


def test_an_undo_gives_the_attempt_back(ranktop, blocking):
    ranktop("create", "cup", "--mode", "best", "--attempts", 1)
    ranktop("submit", "cup", "ana", 50)
    assert "no attempts left" in ranktop("submit", "cup", "ana", 60, status=1).stderr
    ranktop("undo", "cup", "--yes")
    ranktop("submit", "cup", "ana", 40)
    assert scores(blocking.board("cup")) == {"ana": 40}


def test_guilds(ranktop, blocking):
    ranktop("create", "guilds", "--members", 1)
    assert "--member" in ranktop("submit", "guilds", "owls", 30, status=1).stderr
    ranktop("submit", "guilds", "owls", 30, "--member", "ana")
    ranktop("submit", "guilds", "owls", 20.5, "--member", "bo")
    listed = json.loads(ranktop("members", "guilds", "owls", "--format", "json").stdout)
    assert [(each["player"], each["score"], each["counts"]) for each in listed] == [
        ("ana", 30, True),
        ("bo", 20.5, False),
    ]
    ranktop("transfer", "guilds", "ana", "owls", "bats")
    assert scores(blocking.board("guilds")) == {"bats": 30, "owls": 20.5}
    assert "no score for 'owls'" in ranktop("transfer", "guilds", "ana", "owls", "bats", status=1).stderr
    assert "ana" in ranktop("history", "guilds", "bats").stdout
    assert "the transfer of 'ana'" in ranktop("undo", "guilds", "--yes").stdout
    ranktop("transfer", "guilds", "bo", "owls")
    assert scores(blocking.board("guilds")) == {"owls": 30}
    for words, expected in [("ban guilds ana", 0), ("rename guilds ana eve", 0), ("unban guilds eve", 30)]:
        ranktop(*words.split(), "--yes")
        assert scores(blocking.board("guilds")) == {"owls": expected}


@pytest.mark.parametrize("options", ["", "--dry-run", "--replace", "--follow"])
@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"members": "all"}, "--team"),
        ({"max_score": 8}, "that of 'bo' is 9"),
        ({"attempts": 1}, "'ana' has 2 rows"),
    ],
)
def test_an_import_that_would_be_refused_halfway_is_not_begun(ranktop, blocking, rules, said, options):
    board = blocking.board("b")
    board.create(mode="best", **rules)
    refused = ranktop("import", "b", *options.split(), stdin="player,score\nana,1\nana,2\nbo,9\n", status=1).stderr
    assert (said in refused, "cut short" in refused, board.size()) == (True, False, 0), refused
