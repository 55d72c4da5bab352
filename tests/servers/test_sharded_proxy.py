"""A service that looks like one server, and refuses a command whose keys lie in several slots."""

import pytest

from leaderboard import BannedError, ServerRefusedError, own_profiles
from tests.support.proxy import LimitedProxy
from tests.support.servers import turn_season

REFUSAL = "CROSSSLOT Keys in request don't hash to the same slot"


@pytest.mark.parametrize("refusal", [REFUSAL, f"ERR {REFUSAL}"])
def test_a_profile_follows_its_score(connect, shared_server, url, refusal):
    with LimitedProxy(shared_server.port, cross_slot=refusal) as proxy:
        board = connect(proxy.url).board("scores")
        for username in ("new", "repeat"):
            assert board.submit("zed", 1, id=1, profile={"username": username}).score == 1
        board.ban("zed")
        with pytest.raises(BannedError):
            board.submit("zed", 1, profile={"username": "banned"})
        assert (board.profile("zed"), len(proxy.refused)) == ({"username": "new"}, 1)


def test_so_do_the_profiles_in_a_list(connect, shared_server, url):
    with LimitedProxy(shared_server.port, cross_slot=REFUSAL) as proxy:
        board = connect(proxy.url).board("scores")
        scores = [{"player": n, "score": -n, "profile": {"username": f"P{n}"} if n % 3 else None} for n in range(9)]
        assert [each.rank for each in board.submit_each(scores)] == list(range(1, 10))
        assert [each.profile for each in board.page(profiles=True)] == [each["profile"] or {} for each in scores]
        assert len(proxy.refused) == 1


def test_no_other_call_spans_slots(connect, shared_server, raw):
    with LimitedProxy(shared_server.port, cross_slot=REFUSAL) as proxy:
        server = connect(proxy.url)
        game, board = server.game("arena"), server.board("all")
        game.create(leagues=["low", "high"], every="1h", promote=1, ties="first", profiles=own_profiles("arena"))
        for _ in range(3):
            turn_season(raw, "arena")
            game.submit_many([("a", 1), ("b", 2)], id="round")
            game.forget_batch("round")
        game.set_profiles({"a": {"username": "Ana"}, "b": {"username": "Bo"}})
        game.ban("b")
        game.create(ties="dense")
        game.rebuild_hall()
        server.submit_to(["x", "y"], "a", 1)
        assert board.merge(["x", "y"]) == 1
        assert [each.name for each in server.boards()] == ["all", "arena", "x", "y"]
        assert (game.delete(), proxy.refused) == (True, [])


def test_braces_that_defeat_the_hash_tag_are_explained(connect, shared_server, url):
    with LimitedProxy(shared_server.port, cross_slot=REFUSAL) as proxy:
        board = connect(proxy.url).board("a}b")
        with pytest.raises(ServerRefusedError, match="hash tag"):
            board.submit("a", 1, profile={"username": "Ana"})
