"""Reading boards another way, finding them by pattern, and looking at many at once."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import ConflictError, InvalidInputError, NotPermittedError
from leaderboard.model import patterns
from leaderboard.model.notation import show_gap, show_score
from tests.support.servers import turn_season, until


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"ties": "first"},
        {"ties": "dense", "history": "all"},
        {"tiebreak": ["wins"]},
        {"leagues": ["low", "high"], "every": "1h", "promote": 1},
        {"leagues": ["low", "high"], "every": "1h", "promote": 1, "cohort": 4, "ties": "first"},
    ],
    ids=str,
)
def test_the_other_order_goes_by_the_scores_alone(server, board, rules):
    stored = board.create(**rules)
    board.submit_many({"a": 3, "b": 1, "c": 3, "d": 2})
    name = "scores/low/1" if "cohort" in rules else "scores/low" if "leagues" in rules else "scores"
    viewed = server.view(order="asc", display="date").board(name)
    assert [(entry.rank, entry.player) for entry in viewed.page()] == [(1, "b"), (2, "d"), (3, "a"), (3, "c")]
    snapshot = viewed.snapshot(player="d")
    assert (snapshot.leader.player, snapshot.rules.display, snapshot.promoted) == ("b", "date", 0)
    assert (viewed.entry("c").rank, viewed.score_at_percentile(100), viewed.standings()) == (3, 1, viewed.page())
    assert server.view(order="desc").board(name).page() == server.board(name).page()
    assert board.rules() == stored


def test_a_view_refuses_every_write(server, board, raw):
    board.create(ties="first", history="all")
    board.submit("a", 1)
    before, view = {key: raw.type(key) for key in raw.scan_iter()}, server.view(order="asc", names="u:{id}")
    viewed = view.board("scores")
    for write in (
        lambda: viewed.submit("a", 1),
        lambda: viewed.submit_many({"a": 1}),
        lambda: viewed.create(order="asc"),
        lambda: viewed.set_profile("a", {"name": "x"}),
        lambda: viewed.ban("a"),
        lambda: view.submit_to(["scores", "other"], "a", 1),
        lambda: view.erase("a", boards="*"),
        viewed.delete,
    ):
        with pytest.raises(ConflictError, match="a view only reads"):
            write()
    assert {key: raw.type(key) for key in raw.scan_iter()} == before
    assert len(list(view.dump(["scores"]))) == len(list(server.dump(["scores"])))
    assert board.submit("a", 1).score == 2


def test_names_come_from_one_field_and_no_other_is_read(server, raw):
    raw.zadd("scores", {"7": 2, "8": 1, "9": 0})
    raw.hset("user:{7}:info", mapping={"nick": "Zoë", "username": "secret", "avatar": "secret"})
    raw.set("user:{8}:info", "not a hash")
    view = server.view(names="user:{{id}}:info", name_field="nick")
    board = view.board("scores")
    with raw.monitor() as monitor:
        assert [entry.profile for entry in board.page(profiles=["avatar"])] == [{"username": "Zoë"}, {}, {}]
        assert board.profile("7") == {"username": "Zoë"}
        assert [(match.player, match.username) for match in board.search("zoË")] == [("7", "Zoë")]
        assert view.probe(["scores"])[0].username == "Zoë"
        raw.echo("end")
        commands = list(iter(lambda: monitor.next_command()["command"], "ECHO end"))
    assert {tuple(command.split()[::2]) for command in commands if "user:" in command} == {("HGET", "nick")}
    raw.delete("user:{7}:info", "user:{8}:info")


@pytest.mark.parametrize("given", [{"names": "user:"}, {"names": "{id}{id}"}, {"order": "up"}, {"name_field": ""}])
def test_an_unusable_view_is_refused(server, given):
    with pytest.raises(InvalidInputError):
        server.view(**given)


def test_dates(monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        assert {show_score(1_800_000_000.0 * unit, "date") for unit in (1, 1e3, 1e6, 1e9)} == {"2027-01-15 17:00:00"}
    assert [show_score(score, "date") for score in (0.0, -5.0, 1e300)] == ["0", "-5", "1e+300"]
    assert show_gap(1_800_000_090_000.0, 1_800_000_000_000.0, "date") == "+01:30"


def test_patterns_find_boards_whatever_their_keys(server, raw):
    raw.zadd("lb:de", {"a": 1}), raw.zadd("lb:[x]", {"a": 1}), raw.zadd("other", {"a": 1})
    server.board("lb:weekly", rules={"every": "week"}).submit("a", 1)
    assert server.names(["lb:*"]) == ["lb:[x]", "lb:de", "lb:weekly"]
    assert server.names(["lb:[^w]?", "oth*"]) == ["lb:de", "other"]
    assert server.names(["lb:[x]"]) == ["lb:[x]"]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.sampled_from(
            [*"ab!-]^*?", "[ab]", "[^a]", "[a-b]", "[!a]", "[b-a]", "[a\\-b]", "[a\\]]", "[]", "\\*", "\\[", "[\\]]"]
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_pattern_matches_what_it_does_in_redis(shared_server, parts):
    names = [a + b for a in "ab!-]^*[" for b in ("", *"ab!]")]
    raw, pattern = shared_server.raw, "".join(parts)
    raw.sadd("names", *names)
    try:
        assert set(filter(patterns.matcher([pattern]), names)) - {pattern} == {*raw.sscan_iter("names", pattern)} - {
            pattern
        }
    finally:
        raw.delete("names")


def test_a_probe_follows_each_kind_of_board(server, raw):
    raw.zadd("bare", {"a": 1, "b": 2, "c": 3}), raw.zadd("x/y", {"a": 1}), raw.set("text", "x", ex=60)
    server.board("hourly", rules={"every": "1h", "order": "asc"}).submit_many({"a": 1, "b": 2})
    server.board("game", rules={"leagues": ["l"]}).submit("g", 5, profile={"username": "Gee"})
    server.board("broken", rules={"ties": "first"}).submit("a", 1)
    raw.zadd("broken", {"z": 9})
    names = ["bare", "x/y", "text", "hourly", "game", "broken", "missing"]
    for _ in ("first", "again"):
        found = {probe.name: (probe.size, probe.leader, probe.username, probe.updates) for probe in server.probe(names)}
        assert found == {
            "bare": (3, ("c", 3), None, 0),
            "x/y": (1, ("a", 1), None, 0),
            "hourly": (2, ("a", 1), None, 2),
            "game": (1, ("g", 5), "Gee", 1),
            "broken": (2, ("z", 9), None, 1),
        }
    turn_season(raw, "hourly")
    bare, hourly = server.probe(["bare", "hourly"], sample=10)
    assert (bare.median, bare.sample, hourly.size, hourly.key) == (("b", 2), {"a": 1, "b": 2, "c": 3}, 0, "{hourly}:2")


def test_write_rates_count_any_programs_writes_under_the_prefix(blocking, raw):
    raw.config_set("hz", 100)
    rates = blocking.write_rates("lb:", 0.05)

    def seen():
        # An expiry is a write that the server makes while the test waits.
        for n in range(20):
            raw.set(f"lb:{n}", 1, px=5 + 5 * n), raw.set(f"other:{n}", 1, px=5 + 5 * n)
        return next(rates)

    found = until(seen)
    raw.config_set("hz", 10)
    assert all(key.startswith("lb:") and rate > 1 for key, rate in found.items())


def test_write_rates_name_the_missing_permission(connect, url, raw, request):
    raw.execute_command("ACL", "SETUSER", "reader", "on", ">secret", "~*", "+@read")
    request.addfinalizer(lambda: raw.acl_deluser("reader"))
    with pytest.raises(NotPermittedError, match="CLIENT TRACKING"):
        next(iter(connect(url.replace("//", "//reader:secret@")).write_rates()))


def test_a_paused_subscription_keeps_its_connection_and_resumes_with_a_gap(board, raw):
    with board.events() as events:
        (before,) = raw.client_list("pubsub")
        board.submit("unread", 1)
        events.pause()
        until(lambda: raw.pubsub_numsub("ranktop:events:0:scores")[0][1] == 0)
        board.submit("missed", 1)
        assert events.get(10).type == "gap"
        board.submit("heard", 1)
        assert events.get(10).player == "heard"
        assert [client["id"] for client in raw.client_list("pubsub")] == [before["id"]]


def test_a_pause_postpones_one_check_of_the_server(blocking, monkeypatch):
    """The check opens a connection."""
    checks = []

    async def check(subscriber):
        checks.append(subscriber.was_paused)

    monkeypatch.setattr("leaderboard.transport.subscriber.Subscriber._check_server", check)
    with blocking.board("scores").events() as events:
        events.pause()
        monkeypatch.setattr("leaderboard.transport.subscriber.CHECK_SERVER_EVERY", 0.05)
        blocking.board("other").events().close()
        until(lambda: checks)
    assert checks[0] is False
