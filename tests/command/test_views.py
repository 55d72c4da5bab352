"""Other people's sets, through the command."""

import json

import pytest

from tests.support.terminal import Terminal


@pytest.fixture
def sets(raw):
    raw.zadd("lb:de", {"7": 1_800_000_000, "8": 1_800_000_090})
    raw.zadd("lb:fr", {"7": 1, "8": 2, "9": 3})
    raw.zadd("lb:*", {"star": 1})
    raw.expire("lb:fr", 500)
    raw.hset("user:7", mapping={"name": "Zoë", "username": "secret"})
    raw.expire("user:7", 500)


def names(done):
    return [row["name"] for row in json.loads(done.stdout)]


def test_boards_takes_patterns_and_sorts(ranktop, sets):
    assert names(ranktop("boards", "lb*", "--sort", "size", "--format=json")) == ["lb:fr", "lb:de", "lb:*"]
    assert names(ranktop("boards", "lb:??", "--sort", "time", "--format=json")) == ["lb:fr", "lb:de"]
    assert "No board matches x*" in ranktop("boards", "x*").stderr


def test_a_key_that_has_the_very_name_comes_first(ranktop, sets):
    assert names(ranktop("boards", "lb:*", "lb:d?", "--format=json")) == ["lb:*", "lb:de"]
    assert [row["player"] for row in json.loads(ranktop("watch", "lb:*", "--format=json").stdout)] == ["star"]
    assert {row["board"] for row in json.loads(ranktop("watch", "lb:??", "--format=json").stdout)} == {"lb:de", "lb:fr"}
    assert "no board matches x*" in ranktop("watch", "x*", status=1).stderr


@pytest.mark.parametrize("command", [["top", "lb:de"], ["rank", "lb:de", "7", "--around=1"], ["watch", "lb:de"]])
def test_the_view_options(ranktop, sets, raw, monkeypatch, command):
    monkeypatch.setenv("TZ", "UTC")
    changes = raw.info("persistence")["rdb_changes_since_last_save"]
    view = "--order", "asc", "--display", "date", "--names", "user:{id}", "--name-field", "name"
    lines = [" ".join(line.split()) for line in ranktop(*command, *view).stdout.splitlines()]
    assert lines[1:] == ["1 7 2027-01-15 08:00:00 Zoë", "2 8 2027-01-15 08:01:30"]
    assert json.loads(ranktop(*command, *view, "--format=json").stdout)[0]["score"] == 1_800_000_000
    assert raw.info("persistence")["rdb_changes_since_last_save"] == changes


def test_misused_view_options_are_explained(ranktop, sets):
    assert "{id}" in ranktop("top", "lb:de", "--names", "user:", status=1).stderr
    assert "'users:8', for one, is no hash" in ranktop("top", "lb:de", "--names", "users:{id}").stderr
    assert "the name of the id '7'" in ranktop("rank", "lb:de", "Zoë", "--names", "user:{id}", status=1).stderr
    assert "leave out --order" in ranktop("top", "lb:de", "--order=asc", "--at=1h ago", status=2).stderr


def test_an_operators_visit_writes_nothing(ranktop, sets, raw):
    changes = raw.info("persistence")["rdb_changes_since_last_save"]
    with Terminal("watch", "lb:??", "--names", "user:{id}", "--order", "asc", "--display", "date") as terminal:
        terminal.shows("Boards 2", "Zoë")
        terminal.press("/de\r")
        terminal.shows("Date", "+01:30")
        terminal.press("/zo\r")
        terminal.shows("Around Zoë")
        terminal.press("r")
        terminal.shows("since opening")
        terminal.press("d5\rxyzu ")
        assert "secret" not in terminal.shows("Distribution of 2")
        terminal.press("q")
        assert terminal.exit_status() == 0
    assert raw.info("persistence")["rdb_changes_since_last_save"] == changes
