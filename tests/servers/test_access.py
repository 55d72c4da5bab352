"""TLS, passwords, ACL users, Unix sockets and database numbers."""

import asyncio
import functools
import shutil

import pytest
from click import ClickException

from leaderboard import AsyncServer, NotPermittedError, Server, UnavailableError
from ranktop.embedded import server as embedded
from tests.support import topologies
from tests.support.servers import add_user, free_ports, running, turn_season
from tests.support.viewer import watching


@pytest.fixture
def user(raw, url):
    return functools.partial(add_user, raw, url)


async def everything_works(ranktop, url):
    ranktop("simulate", "--updates", 300, "--rate", 0, "--verify", "--url", url)
    assert len(ranktop("top", "demo", "--url", url).stdout.splitlines()) == 11
    with Server(url) as server, server.board("demo").events() as events:
        server.board("demo").submit("ana", 99_999, league="gold")
        assert events.get(10).player == "ana"
        async with watching("demo", at=url) as viewer:
            await viewer.sees("● live", "1 ana 99,999")
            assert "hunter2" not in viewer.text()
        assert server.board("demo").delete()


async def test_a_unix_socket_and_a_database_number(ranktop):
    with embedded.private() as (url, _):
        await everything_works(ranktop, f"{url}?db=3")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_tls_with_a_password(ranktop, tmp_path):
    (cert, key), (plain, port) = topologies.certificate(tmp_path), free_ports(2)
    tls = {"tls_port": port, "tls_cert_file": cert, "tls_key_file": key, "tls_auth_clients": "no"}
    try:
        with running(tmp_path / "server", plain, requirepass="hunter2", **tls):
            url = f"rediss://:hunter2@127.0.0.1:{port}/2"
            await everything_works(ranktop, f"{url}?ssl_ca_certs={cert}")
            with pytest.raises(UnavailableError, match="certificate"):
                Server(url).names()
            board = AsyncServer(f"{url}?ssl_ca_certs={cert}").board("scores")
            for total in (1, 2):
                assert await asyncio.to_thread(asyncio.run, board.update_score("a", 1)) == total
            with pytest.raises(NotPermittedError):
                Server(f"{url.replace('hunter2', 'wrong')}?ssl_ca_certs={cert}").names()
    except ClickException as error:
        pytest.skip(f"this server has no TLS: {error}")


async def test_the_least_acl_for_a_writer(ranktop, user, raw):
    url = user("writer")
    await everything_works(ranktop, url)
    with Server(url) as server:
        for ties in ("first", "dense"):
            game, board = server.game(ties), server.board(f"{ties}-all")
            game.create(leagues=["low", "high"], every="1h", promote=1, keep=9, ties=ties)
            label = game.submit("a", 1, id=1, profile={"username": "Ana"}).season
            game.submit_many([("b", 2), ("c", 3)], id=2)
            # A client on the test clock would need CLIENT SETNAME, which this user lacks.
            turn_season(raw, ties)
            for call, *arguments in (
                ("ban", "b"),
                ("unban", "b"),
                ("remove", "c"),
                ("set_expiry", 60),
                ("rebuild_hall",),
            ):
                getattr(game, call)(*arguments)
            assert board.merge([game.season(label)]) >= 1
            game.create(ties="shared")
            game.reset()
            assert game.delete_profile("a")
            table = server.board(f"{ties}-table")
            table.create(matches=(3, 1, 0), rounds=2, ties=ties)
            table.submit_match("a", 1, "b", 0, round=1, id=1)
            table.create(ties="shared")
            assert (table.ban("a"), table.unban("a"), table.repair(), table.page()[0].player) == (
                True,
                True,
                False,
                "a",
            )


def test_the_manuals_acls_lack_nothing_that_is_optional(connect, user, caplog):
    for role in ("writer", "viewer"):
        server = connect(user(role))
        with server.board("scores").events() as events:
            server.board("other").events().close()
            server.board("third").events().close()
            assert connect(user("writer")).board("scores").update_score("a", 1) == events.get(10).score
    assert caplog.text == ""


@pytest.mark.parametrize("changes", [(), ("resetchannels",), ("-subscribe",)])
async def test_the_least_acl_for_a_viewer(user, blocking, changes):
    game = blocking.game("arena")
    game.create(leagues=["low", "high"], every="week", promote=1, ties="first")
    game.submit("a", 5, league="high", profile={"username": "Ana"})
    url = user("viewer", *changes)
    async with watching(at=url, player="a") as viewer:
        await viewer.sees("● live", "1 Ana 5")
        game.submit("a", 2)
        await viewer.sees("1 Ana 7")
        await viewer.press("/", "n")
        await viewer.sees("1 found")
    with Server(url) as server, pytest.raises(NotPermittedError):
        server.board("arena").submit("a", 1)


@pytest.mark.parametrize("lacking", ["resetchannels", "-publish", "-hset", "-pexpireat", "-sadd"])
def test_a_writer_who_lacks_a_permission_changes_nothing(connect, user, raw, lacking):
    board = connect(user("writer", lacking)).board("scores")
    for call, *arguments in (
        ("submit", "a", 1),
        ("submit_many", [("a", 1)]),
        ("create",),
        ("set_expiry", 5),
        ("ban", "a"),
    ):
        with pytest.raises(NotPermittedError):
            getattr(board, call)(*arguments)
    assert raw.keys() == []


def test_a_user_limited_to_one_board(connect, user, raw):
    server = connect(user("writer", "resetkeys", "~scores", "~{scores}*", "~ranktop:{scores}*", "~ranktop:profile:*"))
    server.board("scores").create(every="day", ties="first")
    assert server.board("scores").submit("a", 1, profile={"username": "Ana"}).rank == 1
    with pytest.raises(NotPermittedError):
        server.board("other").submit("a", 1)
    raw.zadd("other", {"a": 1})
    assert [summary.name for summary in server.boards()] == ["scores"]


async def test_the_least_acls_on_a_cluster(ranktop, tmp_path):
    with topologies.cluster(tmp_path) as nodes:
        for node in nodes:
            writer, viewer = (add_user(node.raw, node.url, role) for role in ("writer", "viewer"))
        await everything_works(ranktop, writer)
        ranktop("submit", "scores", "ana", 5, "--url", writer)
        async with watching(at=viewer) as watcher:
            await watcher.sees("● live", "1 ana 5")


@pytest.mark.parametrize("lacking", ["-time", "-zcard", "-get"])
def test_a_command_denied_inside_a_read_is_named(connect, user, raw, lacking):
    raw.zadd("scores", {"a": 1})
    with pytest.raises(NotPermittedError, match=f"may not run {lacking[1:].upper()}"):
        connect(user("viewer", lacking)).board("scores").snapshot()


def test_permissions_are_checked_again_when_the_rules_need_more(connect, user, blocking, raw):
    board = connect(user("writer", "-hdel")).board("scores")
    board.submit("a", 1)
    blocking.board("scores").create(ties="first")
    with pytest.raises(NotPermittedError, match="HDEL"):
        board.submit("a", 1)
    assert raw.zscore("scores", "a") == 1


def test_a_league_whose_channel_is_denied_does_not_change(connect, user, blocking):
    blocking.game("arena").create(leagues=["low", "high"])
    channels = "resetchannels", "&ranktop:events:0:arena/low", "&ranktop:events:0:arena/hall"
    game = connect(user("writer", *channels)).game("arena")
    game.submit("a", 1)
    for call in (lambda: game.submit("a", 1, league="high"), lambda: game.assign("a", "high"), game.reset):
        with pytest.raises(NotPermittedError):
            call()
    assert (game.get_top(), game.league_of("a")) == ([("a", 1)], "low")


def test_size_and_ttl_do_not_need_the_clock(connect, user, raw):
    raw.zadd("scores", {"a": 1})
    board = connect(user("viewer", "-time")).board("scores")
    assert (board.size(), board.get_ttl()) == (1, -1)


async def test_a_denial_is_named_to_callers_who_share_a_call(user, raw):
    async with AsyncServer(user("writer")) as server:

        def two_scores():
            return asyncio.gather(*(server.board("scores").submit("a", 1) for _ in range(2)), return_exceptions=True)

        await two_scores()
        raw.execute_command("ACL", "SETUSER", "writer", "-zincrby")
        assert [type(outcome) for outcome in await two_scores()] == [NotPermittedError] * 2


def test_history_needs_streams_and_a_viewer_can_replay_it(user, blocking):
    board = blocking.board("scores", rules={"history": "all"})
    board.submit("ana", 1)
    with Server(user("writer", "-@stream")) as server:
        for call in (
            lambda: server.board("scores").submit("ana", 1),
            lambda: server.board("new").create(history="all"),
        ):
            with pytest.raises(NotPermittedError, match="may not run X"):
                call()
    assert (board.get_score("ana"), blocking.board("new").rules().history) == (1, None)
    with Server(user("viewer")) as server:
        assert server.board("scores").standings(at="now") == board.page()
        assert server.board("scores").history("ana") == board.history()


def test_a_viewer_can_dump_and_a_writer_restore(user, blocking):
    blocking.board("b", rules={"history": "all", "ties": "first"}).submit("ana", 1)
    with Server(user("viewer")) as viewer, Server(user("writer")) as writer:
        assert writer.restore(viewer.dump(["b"]), replace=True)[0].size == 1


@pytest.mark.parametrize("rules", [{}, {"every": "day"}, {"leagues": ["low", "high"]}])
def test_a_user_without_streams_cannot_make_a_board_with_history(connect, user, raw, rules):
    board = connect(user("writer", "-@stream")).board("scores")
    with pytest.raises(NotPermittedError, match="may not run X"):
        board.create(history="all", **rules)
    assert raw.keys() == []
