"""League tables."""

import pytest

from leaderboard import BannedError, Batch, ConflictError, InvalidInputError, MatchRow, ScoreTooLargeError
from tests.support.servers import turn_season

GROUP = [
    MatchRow("Germany", 1, "Japan", 2),
    MatchRow("Spain", 7, "Costa Rica", 0),
    MatchRow("Japan", 0, "Costa Rica", 1),
    MatchRow("Spain", 1, "Germany", 1),
    MatchRow("Japan", 2, "Spain", 1),
    MatchRow("Costa Rica", 2, "Germany", 4),
]


@pytest.fixture
def league(board):
    board.create(matches=(3, 1, 0))
    return board


def table(board):
    return [(entry.rank, entry.player, entry.score, *entry.values.values()) for entry in board.page()]


@pytest.mark.parametrize("call", ["submit_match", "submit_many", "replace"])
def test_a_group_gives_its_table(league, call):
    if call == "submit_match":
        for match in GROUP:
            league.submit_match(*match[:4])
    else:
        assert getattr(league, call)(GROUP) == Batch(6, 0)
    assert list(league.entry("Japan").values) == ["played", "won", "drawn", "lost", "for", "against", "difference"]
    assert table(league) == [
        (1, "Japan", 6, 3, 2, 0, 1, 4, 3, 1),
        (2, "Spain", 4, 3, 1, 1, 1, 9, 3, 6),
        (3, "Germany", 4, 3, 1, 1, 1, 6, 5, 1),
        (4, "Costa Rica", 3, 3, 1, 0, 2, 3, 11, -8),
    ]


def test_goals_decide_after_the_difference_unless_tiebreak_says_otherwise(league):
    league.submit_many([MatchRow("a", 3, "x", 2), MatchRow("b", 1, "y", 0)])
    assert [row[1] for row in table(league)] == list("abxy")
    league.create(tiebreak=["against:asc"])
    assert [row[1] for row in table(league)] == list("bayx")


def test_points_can_be_docked(league):
    league.submit_match("a", 2, "b", 1)
    league.submit("a", -4)
    assert table(league) == [(1, "b", 0, 1, 0, 0, 1, 1, 2, -1), (2, "a", -1, 1, 1, 0, 0, 2, 1, 1)]


def test_results_and_events_show_the_table_after_both_sides(league):
    league.submit_match("a", 1, "b", 0)
    with league.events() as events:
        results = league.submit_match("a", 0, "b", 5)
        heard = [events.get(10) for _ in results]
    for side in (results, heard):
        assert [(each.player, each.rank, each.previous_rank) for each in side] == [("a", 2, 1), ("b", 1, 2)]
        assert [each.values["difference"] for each in side] == [-4, 4]


def test_a_match_counts_for_both_sides_or_neither(league):
    league.submit("full", 2**53)
    league.ban("cheat")
    with pytest.raises(BannedError):
        league.submit_match("a", 1, "cheat", 0)
    with pytest.raises(ScoreTooLargeError):
        league.submit_match("a", 0, "full", 1)
    assert league.submit_many([MatchRow("a", 1, "cheat", 0), MatchRow("b", 1, "c", 0)]) == Batch(1, 1)
    assert [row[1] for row in table(league)] == ["full", "b", "c"]


def test_a_match_counts_once(connect, proxy):
    league = connect(f"{proxy.url}?socket_timeout=0.3").board("scores", rules={"matches": (2, 1, 0)})
    first = league.submit_match("a", 1, "b", 1, id=7)
    repeat = league.submit_match("a", 1, "b", 1, id=7)
    assert [(each.score, each.duplicate) for each in (*first, *repeat)] == [
        (1, False),
        (1, False),
        (1, True),
        (1, True),
    ]
    proxy.lose(2, "cut")
    assert league.submit_match("a", 1, "b", 1)[0].score == 2
    proxy.lose_at_random(0.4)
    steps = []
    assert league.submit_many([MatchRow("a", 1, "b", 1)] * 1501, id=8, progress=steps.append) == Batch(1501, 0)
    assert (steps[-1], league.batch_progress(8), league.get_top()) == (1501, 1501, [("b", 1503), ("a", 1503)])


def test_with_rounds_a_match_is_corrected_by_sending_it_again(board):
    board.create(matches=(3, 1, 0), rounds="all", mode="set")
    board.submit_match("a", 1, "b", 2, round="week 1")
    board.submit_match("a", 2, "b", 1, round="week 1")
    for call in (
        lambda: board.submit_match("c", 1, "a", 0, round="week 1"),
        lambda: board.submit("a", -1, round="week 1"),
    ):
        with pytest.raises(ConflictError, match="a round of its own"):
            call()
    assert table(board) == [(1, "a", 3, 1, 1, 0, 0, 2, 1, 1), (2, "b", 0, 1, 0, 0, 1, 1, 2, -1)]


def test_in_a_game_the_tiebreaks_promote_and_the_hall_goes_by_points(server, raw):
    game = server.game("arena")
    game.create(leagues=["low", "high"], every="1h", promote=1, matches=(3, 1, 0))
    assert [side.league for side in game.submit_match("a", 5, "x", 0)] == ["low", "low"]
    game.submit_match("b", 1, "y", 0)
    assert [(e.rank, e.player, e.values) for e in game.hall.page(1, 2)] == [(1, "b", {}), (1, "a", {})]
    assert (game.entry("b").rank, game.entry("b").values["for"], game.hall.snapshot().values) == (2, 1, ())
    turn_season(raw, "arena")
    assert [game.league_of(player) for player in "ab"] == ["high", "low"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda league: league.submit_match("a", 1, "a", 0), "both sides"),
        (lambda league: league.submit_match("a", -1, "b", 0), "cannot be negative"),
        (lambda league: league.submit_match("a", "2", "b", 0), "must be a number"),
        (lambda league: league.submit_match("a", 2, "b", 0, round=1), "has no rounds"),
        (lambda league: league.submit_many([GROUP[0], ("a", 1)]), "not both"),
        (lambda league: league.replace(GROUP, mode="set"), "own mode"),
        (lambda league: league.submit_many(GROUP, only_existing=True), "one side alone"),
    ],
)
def test_an_unusable_match_is_refused(league, call, said):
    with pytest.raises(InvalidInputError, match=said):
        call(league)
    assert league.size() == 0


@pytest.mark.parametrize("rules", [{}, {"show": ["played"]}])
def test_only_a_league_table_takes_a_match(server, board, rules):
    board.create(**rules)
    for call in (lambda: board.submit_match("a", 1, "b", 0), lambda: board.submit_many(GROUP)):
        with pytest.raises(InvalidInputError, match="--matches 3,1,0"):
            call()
    with pytest.raises(ConflictError, match="not a game"):
        server.game("scores").submit_match("a", 1, "b", 0)
    assert board.size() == 0
