"""`health`, `stored_keys` and `jobs`."""

from leaderboard import Health
from tests.support.servers import add_user


def test_health_is_what_info_says(server, raw):
    health, info = server.health(), raw.info()
    assert health.version.split()[1] == info.get("valkey_version", info["redis_version"])
    assert abs(health.memory - info["used_memory"]) < 1 << 20
    assert (health.memory_limit, health.primaries, health.replicas, health.unsafe_policy) == (None, 1, 0, None)


def test_a_denied_info_is_asked_for_once(connect, url, raw, caplog):
    server = connect(add_user(raw, url, "viewer", "-info"))
    raw.acl_log_reset()
    for _ in range(3):
        health = server.health()
        assert health == Health(health.latency)
    assert ([entry["count"] for entry in raw.acl_log()], caplog.records) == ([1], [])


def test_stored_keys_are_all_of_a_games_keys(clock, server, raw):
    game = server.game("arena")
    game.create(leagues=["bronze", "gold"], every="1h", promote=1, ties="first", history="all", show=["wins"])
    for _ in range(2):
        clock.advance(hours=1)
        game.submit("ana", 1, values={"wins": 1})
        game.submit("bo", 2, id="once")
    game.ban("bo")
    game.set_expiry(9000)
    found = {key.name: key for key in server.board("arena/gold").stored_keys()}
    assert found.keys() == set(raw.keys("*arena*"))
    hall = found["{arena}/hall:3"]
    assert (hall.type, hall.length, hall.memory) == ("zset", 1, raw.memory_usage(hall.name))
    assert 8990 < hall.ttl <= 9000
    assert [key.name for key in server.view(order="asc").board("arena").stored_keys()][:1] == [next(iter(found))]
    assert server.board("missing").stored_keys() == []


def test_jobs_have_the_seasons_that_they_have_not_done(clock, server):
    board = server.board("daily")
    board.create(every="1h")
    for _ in range(3):
        board.submit("ana", 1)
        clock.advance(hours=1)
    assert board.jobs() == server.board("plain").jobs() == {}
    board.claim_season("mail").done()
    board.claim_season("pay:out", since=board.seasons()[1]).release()
    assert {job: [each.label for each in seasons] for job, seasons in board.jobs().items()} == {
        "mail": ["2", "3"],
        "pay:out": ["3"],
    }
