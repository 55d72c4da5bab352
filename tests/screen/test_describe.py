"""What the dashboard says about the server, about families of boards, and about one board."""

import dataclasses
import re
from datetime import UTC, datetime

import pytest

from dashboard.live.families import Families, Family
from dashboard.live.overview import Board
from dashboard.live.rates import Rate
from dashboard.live.rule_words import rule_words
from dashboard.terminal.cells import show_bytes
from leaderboard import Rules
from tests.support.servers import add_user


@pytest.fixture
def unsafe(raw):
    raw.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    yield
    raw.config_set("maxmemory", 0, "maxmemory-policy", "noeviction")


async def test_the_overview_has_the_server_at_a_glance(watch, hundred, quiz, unsafe):
    async with watch(size=(80, 24)) as viewer:
        await viewer.sees("allkeys-lru may evict boards", "MB of 1.0 GB", "commands/s", "latency", "no replica")
        assert re.search(r"(Redis|Valkey) \d+\.\d+", viewer.text())


async def test_what_the_acl_denies_is_left_out_in_silence(watch, url, raw, quiz, hundred, caplog):
    raw.acl_log_reset()
    async with watch(at=add_user(raw, url, "viewer", "-info", "-memory")) as viewer:
        await viewer.sees("latency", "Team A")
        await viewer.press("i")
        await viewer.sees("Describe quiz", "quiz sorted set 12 none")
        assert "Memory" not in viewer.text()
        await viewer.press("escape")
        await viewer.sees("latency")
        assert not re.search("memory|Redis|error|NOPERM", viewer.text())
    assert not caplog.records


async def test_a_family_is_one_line_that_opens(watch, raw, hundred):
    with raw.pipeline() as pipe:
        for n in range(300):
            pipe.zadd(f"friends:{n}", {"a": 1, "b": n})
        pipe.execute()
    async with watch() as viewer:
        await viewer.sees("Boards 301", "friends:* 300 boards ▸ 600", "scores 100")
        await viewer.until(lambda: raw.zincrby("friends:77", 1, "b") and "busiest friends:77" in viewer.text())
        await viewer.press("enter")
        await viewer.sees("Boards › friends:* 300", "› friends:77")
        assert "scores" not in viewer.text()
        await viewer.press("escape")
        await viewer.sees("› friends:* 300 boards")
        await viewer.press("/", *"s:299")
        await viewer.sees("Boards 1 of 301", "friends:299 2")
    async with watch(patterns=["friends:*"]) as viewer:
        await viewer.sees("Boards 300", "friends:1 2")


def test_a_family_adds_its_rates_and_names_the_busiest():
    boards = [Board(f"friends:{n}") for n in range(4)]
    for board, writes in zip(boards, (2.5, 40.25, 0, 7), strict=True):
        board.rate = Rate(writes)
    family = Family("friends:*", boards)
    assert (family.rate.writes, family.busiest.name) == (49.75, "friends:1")


@pytest.mark.parametrize(
    ("name", "family"),
    [
        (lambda n: f"user:{n}:friends", "user:*:friends"),
        (lambda n: f"set{n}", "set*"),
        (lambda n: f"lb:room{n}", "lb:room*"),
        (lambda n: f"lb:country:{chr(97 + n)}x", "lb:country:*"),
        (lambda n: f"room/{n * 7919:x}a1/{n}", "room/*/*"),
        (lambda n: f"{chr(97 + n)}board", None),
    ],
)
def test_which_names_are_a_family(name, family):
    names = [*map(name, range(20)), "lb:global", "user:1:posts"]
    assert Families().of(set(names)) == (dict.fromkeys(names[:20], family) if family else {})
    assert Families().of(set(names[1:])) == {}


async def test_describe_has_the_rules_jobs_bans_and_keys(watch, clock, blocking):
    game = blocking.game("arena")
    game.create(leagues=["bronze", "gold"], every="1h", promote=1, keep=5)
    for _ in range(3):
        game.submit_many({"ana": 1, "[/]\x1b": 2})
        clock.advance(hours=1)
    game.claim_season("payout").done()
    game.ban("[/]\x1b")
    async with watch("arena", size=(120, 50)) as viewer:
        await viewer.sees("Gold")
        await viewer.press("i")
        await viewer.sees("Describe arena", "From the top: gold, bronze", "It keeps 5", "Bans 1: [/]␛")
        await viewer.sees("payout has 2 seasons waiting: 2 · 3", "{arena}/hall:3 sorted set 1")
        game.claim_season("payout").done()
        await viewer.sees("payout has 1 season waiting: 3")
        await viewer.press("i")
        await viewer.sees("Hall of fame")


async def test_a_ttl_beyond_the_calendar_is_described(watch, hundred, raw):
    raw.expire("scores", 999_999_999_999)
    async with watch("scores") as viewer:
        await viewer.press("i")
        await viewer.sees("Redis deletes the scores in 11")


def test_every_rule_that_a_user_sets_changes_the_words(blocking):
    snapshot = blocking.board("b").info()
    seasonal = Rules(every="day", leagues=("a", "b"))
    snapshot = dataclasses.replace(snapshot, rules=seasonal, season=seasonal.season_at(snapshot.now), has_rules=True)
    changes = {"order": "asc", "mode": "best", "ties": "dense", "display": "time", "every": "week", "tz": "Asia/Tokyo"}
    changes |= {"keep": 3, "profiles": "user:", "cap": 9, "leagues": ("c",), "promote": 2, "hall": "best"}
    changes |= {"weights": (1, 2), "tiebreak": ("x:asc",), "show": ("y",), "rounds": 3, "matches": (2, 1, 0)}
    changes |= {"history": "30d", "span": 2, "title": "Cup", "cohort": 30, "caption": "Go", "scoring": "elo"}
    changes |= {"min_score": 0, "max_score": 9, "attempts": 3, "members": 5, "frozen": True, "finished": "table"}
    changes |= dict.fromkeys(("ends", "freeze_at"), datetime(2100, 1, 1, tzinfo=UTC))
    unsaid = {"simulated", "origin", "data", "index_slot", "headings", "head_to_head", "notes", "round_names", "tables"}
    assert {*changes, *unsaid} == {field.name for field in dataclasses.fields(Rules)}
    for name, value in changes.items():
        changed = dataclasses.replace(snapshot, rules=dataclasses.replace(seasonal, **{name: value}))
        assert rule_words(changed) != rule_words(snapshot), name


def test_sizes():
    sizes = 0, 1023, 1024, 102_399, 5 << 30, 1 << 52
    assert list(map(show_bytes, sizes)) == ["0 B", "1,023 B", "1.0 KB", "100 KB", "5.0 GB", "4,096 TB"]
