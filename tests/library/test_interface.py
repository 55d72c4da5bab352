"""The public classes, as people and tools read them."""

import asyncio
import dataclasses
import inspect
import json
import pickle
import re
import subprocess
import sys
import typing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID
from zoneinfo import ZoneInfo

import jedi
import pytest
from fastapi.encoders import jsonable_encoder
from mypy import api as mypy

import leaderboard
from leaderboard import AsyncLeaderboard, Entry, InvalidInputError, Leaderboard, Rules
from leaderboard.storage import formats
from tests.support.servers import turn_season

ROOT = Path(__file__).parents[2]
BLOCKING = [leaderboard.Leaderboard, leaderboard.Game, leaderboard.Server, leaderboard.Subscription, leaderboard.Claim]


def calls(kind):
    return {name: call for name, call in inspect.getmembers(kind, inspect.isfunction) if not name.startswith("_")}


@pytest.mark.parametrize("kind", [*BLOCKING, *(getattr(leaderboard, f"Async{kind.__name__}") for kind in BLOCKING)])
def test_every_call_documents_its_arguments_and_errors(kind):
    for name, call in calls(kind).items():
        text, arguments = inspect.getdoc(call), set(inspect.signature(call).parameters) - {"self"}
        assert {argument for argument in arguments if re.search(f"`{argument}`|\n    {argument}: ", text)} == arguments
        assert "\nRaises:\n" in text or "raises nothing" in text, name
        assert all(hasattr(leaderboard, error) for error in re.findall(r"\w+Error\b", text))
        assert typing.get_type_hints(call).keys() - {"self"} == {*arguments, "return"}


@pytest.mark.parametrize("kind", BLOCKING)
def test_the_twins_have_the_same_signatures(kind):
    def signatures(each):
        return {
            name: re.sub(r"Async|aio|blocking", "", str(inspect.signature(call))) for name, call in calls(each).items()
        }

    assert signatures(kind) == signatures(getattr(leaderboard, f"Async{kind.__name__}"))
    assert not any(map(inspect.iscoroutinefunction, calls(kind).values()))


def test_create_takes_and_stores_every_rule(board):
    rules = {"order": "asc", "mode": "best", "ties": "dense", "display": "time", "every": "day", "tz": "Asia/Tokyo"}
    rules |= {"keep": 3, "profiles": "user:", "simulated": True, "headings": ("Bib", "Runner"), "caption": "Go"}
    game = {"leagues": ("a", "b"), "promote": 2, "hall": "best", "weights": (1, 2), "cohort": 30}
    table = {"tiebreak": ("x:asc",), "show": ("y",), "rounds": 3, "matches": (2, 1, 0), "data": True}
    table |= {"title": "Cup", "history": "30d", "ends": datetime(2100, 1, 1, tzinfo=UTC)}
    others = "cap", "span", "origin", "index_slot", "frozen", "freeze_at", "scoring", "head_to_head"
    others += "finished", "notes", "round_names", "tables", "min_score", "max_score", "attempts", "members"
    assert {*rules, *game, *table, *others} == {field.name for field in dataclasses.fields(Rules)}
    assert dataclasses.replace(board.create(**rules, cap=9, span=2), origin=0) == Rules(**rules, cap=9, span=2)
    assert dataclasses.replace(board.create(**game, cap=None, span=None), origin=0) == Rules(**rules, **game)
    table["mode"] = "set"
    assert dataclasses.replace(board.create(**table), origin=0) == Rules(**rules | game | table)


PROGRAM = """\
from leaderboard import AsyncLeaderboard, Game, Leaderboard
board = Leaderboard()
reveal_type(board.submit("ana", 1))
reveal_type(Game().season(-1).league_of("ana"))
reveal_type(next(board.entries()).rank)
async def main() -> None:
    reveal_type(await AsyncLeaderboard().page())
board.submit("ana", 1, mode="bets")
board.create(ties="last")
board.create(colour="red")
board.submit_many({"ana": 1})
class Logged(Leaderboard):
    def size(self) -> int:
        return super().size()
"""


def test_mypy_sees_results_and_refuses_a_wrong_choice(tmp_path, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(ROOT))
    report, _, _ = mypy.run(
        ["--strict", "--config-file=", "--follow-imports=silent", f"--cache-dir={tmp_path}", "-c", PROGRAM]
    )
    revealed = [re.sub(r"\w+\.", "", found) for found in re.findall(r'Revealed type is "(.*)"', report)]
    assert revealed == ["Result", "str | None", "int", "list[Entry]"]
    assert re.findall(r":(\d+): error", report) == ["8", "9", "10"]


def test_redis_is_imported_only_with_a_class_that_needs_it():
    program = """
import sys, leaderboard
from leaderboard import Row, Rules, scoring
assert scoring.standings([Row("ana", 1)], Rules()) and "redis" not in sys.modules
assert set(leaderboard.__all__) <= set(dir(leaderboard)) and not hasattr(leaderboard, "Leaderbored")
from leaderboard import *
assert Leaderboard.__name__ == "Leaderboard" and "redis" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_jedi_sees_signatures_and_results():
    def script(last_line):
        return jedi.Script(f"from leaderboard import Game, Leaderboard\n{last_line}", project=jedi.Project(ROOT))

    (signature,) = script("Leaderboard().submit(").get_signatures()
    assert [parameter.name for parameter in signature.params][:4] == ["player", "score", "values", "round"]
    assert "previous_rank" in [each.name for each in script("Leaderboard().submit('a', 1).").complete()]
    assert "league" in [each.name for each in script("Game().season(-1).").complete()]


async def test_a_subclass_can_override_a_call(url):
    class Multiplying(Leaderboard):
        def __init__(self, factor):
            super().__init__(url=url)
            self.factor = factor

        def submit(self, player, score, **options):
            return super().submit(player, self.factor * score, **options)

    class AsyncDoubling(AsyncLeaderboard):
        async def submit(self, player, score, **options):
            return await super().submit(player, 2 * score, **options)

    with Multiplying(2) as board:
        assert board.season(0).submit("a", 1).score == 2
    async with AsyncDoubling(url=url) as board:
        assert (await board.submit("a", 1)).score == 4


def test_results_reach_fastapi_as_objects(server, board):
    with board.events() as events:
        results = [board.submit("a", 1), events.get(10), board.submit_many([]), board.entry("a"), board.snapshot()]
    results += [*board.friends(["a"]), *board.search("a"), *server.boards()]
    for result in results:
        assert list(json.loads(json.dumps(jsonable_encoder(result)))) == [f.name for f in dataclasses.fields(result)]


def test_an_entry_from_a_read_is_like_any_other(board):
    board.submit("a", 1)
    entry = board.entry("a")
    assert entry == Entry(1, "a", 1, 100) == pickle.loads(pickle.dumps(entry))
    with pytest.raises(dataclasses.FrozenInstanceError):
        entry.rank = 2


def test_a_uuid_stands_for_its_text(board):
    player, other, match = UUID(int=1), UUID(int=2), UUID(int=3)
    assert board.submit(player, 2, id=match, profile={"guild": other}).player == str(player)
    assert board.submit(str(player), 2, id=str(match)).duplicate
    board.submit_many({other: 1}, id=match)
    assert board.batch_progress(str(match)) == 1
    assert [friend.player for friend in board.friends([other, player])] == [str(player), str(other)]
    assert board.profiles([player]) == {str(player): {"guild": str(other)}}
    assert board.ban(other)
    assert board.get_score(other) is None


def test_a_timedelta_stands_for_its_seconds(connect, url):
    server = connect(url, retry_for=timedelta(minutes=1))
    board = server.board("scores")
    assert server.retry_for == 60
    assert board.submit("a", timedelta(minutes=1, milliseconds=36_012)).score == 96.012
    board.submit_many([("b", timedelta(seconds=5))])
    assert [entry.player for entry in board.between(timedelta(0), timedelta(seconds=10))] == ["b"]
    board.set_expiry(timedelta(hours=1))
    assert 3500 < board.get_ttl() <= 3600
    with board.events() as events:
        assert events.get(timedelta(milliseconds=10)) is None


@pytest.mark.parametrize(
    ("length", "text"),
    [(timedelta(weeks=1), "7d"), (timedelta(minutes=90), "1h30m"), (timedelta(seconds=1.5), "1s500ms")],
)
def test_a_timedelta_is_a_length_of_season(board, length, text):
    assert board.create(every=length, tz=ZoneInfo("Europe/Rome")).every == text
    (season,) = board.seasons()
    assert (round(season.end - season.start, 3), board.rules().tz) == (length.total_seconds(), "Europe/Rome")


def test_a_timedelta_does_not_restart_a_schedule_of_that_length(board):
    rules = board.create(every="300s", tz=UTC)
    board.submit("a", 1)
    assert board.create(every=timedelta(minutes=5)) == rules
    for length in (timedelta(0), timedelta(days=-1)):
        with pytest.raises(InvalidInputError, match="one second"):
            board.create(every=length)


def test_a_season_value_chooses_its_season(board, raw):
    board.create(every="1h")
    for score in (1, 2):
        board.submit("a", score)
        turn_season(raw, "scores")
    assert [board.season(season).get_score("a") for season in board.seasons()] == [None, 2, 1]


def test_a_blocking_iterator_outlives_an_event_loop(blocking):
    board = blocking.board("scores")
    board.submit_many((n, n) for n in range(2500))
    entries = board.entries()

    async def first():
        return next(entries)

    assert len([asyncio.run(first()), *entries]) == 2500


def test_rules_are_stored_in_the_lowest_format_that_has_them():
    @dataclasses.dataclass(frozen=True)
    class LaterRules(Rules):
        title: str | None = dataclasses.field(default=None, metadata={"format": 2})

    assert formats.dump_rules(LaterRules(order="asc")) == '{"format":1,"order":"asc"}'
    assert formats.dump_rules(LaterRules(title="Quiz")) == '{"format":2,"title":"Quiz"}'


def test_no_two_operations_share_the_name_that_finds_them():
    names = [path.name for path in (ROOT / "leaderboard/operations").glob("*/[a-z]*.py")]
    assert len(set(names)) == len(names)
