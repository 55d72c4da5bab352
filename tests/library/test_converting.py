"""Rules that change under scores: `ties`, `keep`, `promote` and a game's leagues. Also a hall's rebuild."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import pytest

from leaderboard import ConflictError, Server
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from tests.support.clients import calls
from tests.support.servers import turn_season, until
from tests.support.traces import cut_short


@pytest.fixture
def during(monkeypatch):
    """Calls `action` once, just after the second step that runs `script`."""

    def arrange(script, action):
        real, steps = BoardContext.run, []

        async def run(self, running, *arguments):
            reply = await real(self, running, *arguments)
            if running is script:
                steps.append(reply)
                if len(steps) == 2:
                    action()
            return reply

        monkeypatch.setattr(BoardContext, "run", run)

    return arrange


@pytest.fixture
def tied(blocking):
    board = blocking.board("scores")
    board.submit_many((n, n // 2) for n in range(3000))
    return board


def ranks(board):
    return [entry.rank for entry in board.page(1, 4)]


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [("shared", "first", [1, 1, 3, 3], [1, 2, 3, 4]), ("first", "dense", [1, 2, 3, 4], [1, 1, 2, 2])],
)
def test_reads_go_on_and_writes_wait(tied, url, raw, during, old, new, before, after):
    tied.create(ties=old)
    with Server(url, retry_for=0) as other, ThreadPoolExecutor() as pool:
        writes = []

        def meanwhile():
            assert ranks(other.board("scores")) == before
            sent = calls(raw, "evalsha")
            writes.append(pool.submit(other.board("scores").submit, "late", -1))
            until(lambda: calls(raw, "evalsha") > sent + 6)
            assert not writes[0].done()

        during(scripts.FILL_INDEX, meanwhile)
        tied.create(ties=new)
        assert (writes[0].result().score, ranks(tied), tied.size()) == (-1, after, 3001)


def test_an_interrupted_change_of_ties_leaves_the_old_rule(tied, raw, during):
    during(scripts.FILL_INDEX, interrupt)
    with pytest.raises(KeyboardInterrupt):
        tied.create(ties="first")
    assert (tied.rules().ties, ranks(tied), raw.keys("*first*"), raw.keys("*lock")) == ("shared", [1, 1, 3, 3], [], [])
    assert tied.submit("late", 9999).rank == 1


def test_a_conversion_that_was_held_up_past_its_lock_gives_up(tied, url, raw, during):
    def lapse():
        raw.delete("ranktop:{scores}:lock")
        with Server(url) as other:
            other.board("scores").submit(2999, -9999)

    during(scripts.FILL_INDEX, lapse)
    with pytest.raises(ConflictError, match="held up"):
        tied.create(ties="first")
    assert tied.create(ties="first").ties == "first"
    assert (tied.get_top(1), tied.get_rank(2999)) == ([("2998", 1499)], 2999)


@pytest.mark.parametrize("second", [{"ties": "dense"}, {"ties": "first"}, {"display": "time"}])
def test_two_creates_at_once_both_succeed(tied, url, during, second):
    with Server(url) as other, ThreadPoolExecutor() as pool:
        started = []
        during(scripts.FILL_INDEX, lambda: started.append(pool.submit(other.board("scores").create, **second)))
        tied.create(ties="first")
        rules = started[0].result()
    assert (rules.ties, rules.display) == (second.get("ties", "first"), second.get("display", "number"))
    assert ranks(tied) == ([1, 1, 2, 2] if rules.ties == "dense" else [1, 2, 3, 4])


def test_a_hall_is_rebuilt_aside_in_steps(blocking, url, raw, during):
    game = blocking.game("arena")
    game.create(leagues=["low", "high"])
    game.submit("ana", 1)
    raw.zadd("{arena}/low", {f"p{n}": n for n in range(3000)})
    during(scripts.STAGE_HALL, interrupt)
    with pytest.raises(KeyboardInterrupt):
        game.rebuild_hall()
    assert game.hall.get_top() == [("ana", 1)]
    game.rebuild_hall()
    assert (game.hall.size(), game.hall.get_top(1)) == (3001, [("p2999", 2999)])


def play(board, raw, seasons):
    for n in range(1, seasons + 1):
        board.submit("ana", n)
        turn_season(raw, board.name)
    board.submit("ana", 0)


def past_scores(board):
    return [each.leader.score for each in board.season_snapshots()[1:]]


@pytest.mark.parametrize("ties", ["shared", "first"])
def test_only_past_seasons_have_the_ttl_of_keep(board, raw, ties):
    board.create(every="1h", keep=2, ties=ties)
    board.ban("cheat")
    play(board, raw, 1)
    past = raw.keys("*:1")
    assert sorted(key for key in raw.scan_iter() if raw.ttl(key) > 0) == sorted(past)
    assert "{scores}:1" in past
    assert all(7100 < raw.ttl(key) <= 7200 for key in past)


def test_a_season_beyond_keep_is_gone_though_nobody_wrote(board, raw):
    board.create(every="1h", keep=1)
    board.submit("ana", 1)
    for _ in range(2):
        turn_season(raw, "scores")
    assert (board.season(-2).page(), past_scores(board), raw.exists("{scores}:1")) == ([], [], 1)
    board.submit("ana", 1)
    assert not raw.exists("{scores}:1")


def test_keep_changes_under_scores(board, raw):
    board.create(every="1h")
    play(board, raw, 4)
    board.create(keep=2)
    assert (past_scores(board), raw.exists("{scores}:2")) == ([4, 3], 0)
    board.create(keep=5)
    assert (past_scores(board), raw.ttl("{scores}:4") > 4 * 3600) == ([4, 3], True)
    board.create(keep=None)
    assert (past_scores(board), raw.ttl("{scores}:4")) == ([4, 3], -1)


def test_an_expiry_beyond_keep_holds_once_keep_allows_it(board):
    board.create(every="1h", keep=1)
    board.submit("ana", 1)
    board.set_expiry(10**6)
    assert 7100 < board.get_ttl() <= 7200
    board.create(keep=None)
    assert board.get_ttl() > 10**6 - 100


def test_ties_and_keep_change_together(board, raw):
    board.create(every="1h", ties="first")
    play(board, raw, 3)
    board.create(ties="shared", keep=1)
    assert (past_scores(board), raw.keys("*first*")) == ([3], [])


def moves(league):
    snapshot = league.snapshot()
    return {entry.player: snapshot.move_at(n, entry.player) for n, entry in enumerate(snapshot.rows, 1)}


@pytest.fixture
def played(server, raw):
    """A game in its second season. Eve won the first, and went up."""
    game = server.game("arena")
    game.create(leagues=["low", "high"], every="1h", promote=1)
    game.submit_many({"eve": 9, "ana": 5, "bo": 3, "cy": 1})
    turn_season(raw, "arena")
    return game


def test_a_past_season_shows_the_moves_that_happened(played):
    past = played.league("low").season(-1)
    played.ban("eve")
    assert (moves(past), past.snapshot().promoted) == ({"ana": 0, "bo": 0, "cy": 0}, 0)
    played.unban("eve")
    assert moves(past) == {"eve": 1, "ana": 0, "bo": 0, "cy": 0}
    past.remove("eve")
    assert (moves(past), played.league_of("ana")) == ({"ana": 0, "bo": 0, "cy": 0}, "low")


def test_promote_changes_only_the_seasons_that_have_not_ended(played, raw):
    played.create(promote=2)
    assert moves(played.league("low").season(-1)) == {"eve": 1, "ana": 0, "bo": 0, "cy": 0}
    played.submit_many({"ana": 5, "bo": 3, "cy": 1, "di": 0})
    played.create(promote=None)
    played.create(promote=2)
    turn_season(raw, "arena")
    assert [played.league_of(each) for each in ("eve", "ana", "bo", "cy")] == ["high", "high", "high", "low"]


@pytest.mark.parametrize("leagues", [["new", "low", "high"], ["low", "new", "high"], ["low", "high", "new"]])
def test_a_league_is_added_under_scores(played, raw, leagues):
    played.submit_many({"eve": 7, "ana": 2, "cheat": 8, "bo": 1})
    played.ban("cheat")
    played.create(leagues=leagues, weights={"new": 3})
    played.unban("cheat")
    played.submit("newcomer", 2, league="new")
    assert played.league("low").get_top() == [("cheat", 8), ("ana", 2), ("bo", 1)]
    assert played.hall.get_top(3) == [("cheat", 8), ("eve", 7), ("newcomer", 6)]
    assert moves(played.league("low").season(-1)) == {"eve": 1, "ana": 0, "bo": 0, "cy": 0}
    turn_season(raw, "arena")
    assert played.league_of("cheat") == leagues[leagues.index("low") + 1]


@pytest.mark.parametrize("leagues", [["high", "low"], ["low", "top"]])
def test_no_league_moves_or_goes_under_scores(played, leagues):
    with pytest.raises(ConflictError, match="leagues cannot change"):
        played.create(leagues=leagues)


AT = "2027-03-01 09:00"


@pytest.mark.parametrize(
    "rules", [{}, {"tiebreak": ["wins"]}, {"every": "day", "span": 2, "keep": 3}, {"leagues": ["a", "b"]}], ids=str
)
def test_scores_of_one_time_keep_their_order_of_arrival(clock, blocking, raw, rules):
    clock.set_time("2027-03-01 12:00")
    board, players = blocking.board("b"), ["z", "a", "m", *(f"p{n * 7 % 300}" for n in range(300))]
    board.create(history="all", **rules)
    board.submit("z", 1, at=AT), board.submit("a", 1, at=AT)
    board.submit_many([(player, 1) for player in players[2:]], at=AT)
    clock.advance(days=1)
    board.create(ties="first")
    assert [each.player for each in board.standings()] == players
    board.void(board.submit("a", 5, at="2027-03-01 10:00"))
    board.submit("b", 1, at=AT)
    assert [each.player for each in board.standings()] == [*players, "b"]


def test_a_repeat_orders_the_ties_of_a_conversion_that_was_cut_short_anywhere(clock, blocking, raw):
    for step in count(1):
        board = blocking.board(f"b{step}")
        board.create(history="all")
        for player in "zam":
            board.submit(player, 1, at="2026-03-01 09:00")
        was_cut = cut_short(partial(board.create, ties="first"), step)
        clock.advance(seconds=11)
        board.create(ties="first")
        assert [each.player for each in board.page()] == list("zam"), step
        if not was_cut:
            break
    assert step > 8
