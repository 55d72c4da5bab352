"""Rounds, and a series that a merge makes of other boards."""

import asyncio

import pytest

from leaderboard import AsyncServer, Batch, ConflictError, InvalidInputError, Row, own_profiles
from tests.support.servers import turn_season


def in_rounds(player, *scores):
    return [Row(player, score, round=n) for n, score in enumerate(scores, 1) if score is not None]


@pytest.mark.parametrize(("mode", "rounds"), [("set", [3, 2]), ("best", [7, 2]), ("add", [10, 2])])
def test_the_mode_applies_within_a_round(board, raw, mode, rounds):
    board.create(rounds="all", mode=mode)
    board.submit("a", 7, round="music")
    board.submit("a", 2, round=2)
    with board.events() as events:
        assert board.submit("a", 3, round="music").score == raw.zscore("scores", "a") == sum(rounds)
        board.submit("b", 1, round=2)
        event = events.get(10)
    assert board.entry("a").rounds == dict(zip(["music", "2"], rounds, strict=True))
    assert (event.round, event.rounds) == (("2", {"2": 1}) if mode == "best" else ("music", board.entry("a").rounds))


def test_only_the_best_rounds_count(board):
    """As in Formula One in 1988, when the driver with more points in all came second."""
    board.create(rounds=3, mode="set", show=["laps"])
    board.submit_many(in_rounds("steady", 6, 9, 6, 6, 6) + in_rounds("fast", 9, None, 9, 9, 1))
    assert [(e.player, e.score, e.dropped) for e in board.page()] == [("fast", 27, ("5",)), ("steady", 21, ("4", "5"))]
    board.submit("fast", 2, round=5, values={"laps": 70}, data={"replay": "dropped"})
    assert (board.entry("fast").values, board.entry("fast").data) == ({}, {})
    assert board.submit("fast", 0, round=1).values == {"laps": 70}
    assert (board.entry("fast").dropped, board.entry("fast").data) == (("1",), {"replay": "dropped"})


def test_where_the_lowest_wins_more_counted_rounds_come_first(board):
    board.create(rounds=2, order="asc", mode="set")
    board.submit_many(
        in_rounds("one", 60) + in_rounds("two", 70, 72) + in_rounds("three", 80, 70, 71) + in_rounds("x", 142)
    )
    assert [(e.rank, e.player, e.score) for e in board.page()] == [
        (1, "three", 141),
        (2, "two", 142),
        (3, "one", 60),
        (4, "x", 142),
    ]
    assert [(entry.rank, entry.player) for entry in board.between(142, 999)] == [(2, "two"), (4, "x")]
    assert [friend.rank for friend in board.friends(["x", "two"])] == [1, 2]


def test_rounds_show_in_the_order_in_which_they_came_and_go_with_their_last_player(board):
    board.create(rounds="all")
    board.submit_many(
        [Row("a", 1, round="z"), Row("b", 1, round="typo"), Row("b", 5, round="m"), Row("a", 9, round="m")]
    )
    assert (board.snapshot(count=0).rounds, list(board.entry("a").rounds)) == (("z", "typo", "m"), ["z", "m"])
    board.remove("b")
    board.submit_many([Row("a", 1, round="y"), Row("a", 1, round="x")], round_order=["z", "x", "m", "y"])
    assert board.snapshot().rounds == ("z", "x", "m", "y")


@pytest.mark.parametrize(("undo_first", "order"), [(True, ("b", "a")), (False, ("a", "b"))])
def test_an_undone_scores_round_keeps_its_place_only_if_another_score_has_it(board, undo_first, order):
    board.create(rounds="all", history="all")
    mistake = board.submit("ana", 1, round="a").submission
    board.submit("ana", 2, round="b")
    if undo_first:
        board.void(mistake)
    board.submit("bo", 3, round="a")
    if not undo_first:
        board.void(mistake)
    assert board.info().rounds == order


def test_a_score_needs_a_round(board):
    board.create(rounds="all")
    for call in (
        board.submit,
        board.update_score,
        lambda *row: board.submit_many([row]),
        lambda *row: board.replace([row]),
    ):
        with pytest.raises(InvalidInputError, match="must name its round"):
            call("a", 1)
    assert board.size() == 0


def test_a_players_own_values_belong_to_no_round(board):
    board.create(rounds=1, mode="set", tiebreak=["off:asc"])
    assert board.submit("a", 0, values={"off": 12}).score == 0
    board.submit_many([Row("a", 5, round=1), Row("a", 6, {"off": 1}, 2)])
    assert (board.entry("a").values, board.submit("a", 0, round=2).values) == ({"off": 13}, {"off": 12})
    with pytest.raises(InvalidInputError, match="must name its round"):
        board.submit_many([*[("b", 0, {"off": 1})] * 300, ("b", 1, {"off": 1})])
    assert (board.size(), board.snapshot().rounds) == (1, ("1", "2"))


def test_rounds_keep_their_places_through_a_ban(board):
    board.create(rounds="all")
    board.submit_many(in_rounds("a", 1, 2, 5, 9) + in_rounds("b", 1, None, None, None, 1))
    board.ban("a")
    assert board.snapshot().rounds == ("1", "5")
    board.unban("a")
    assert board.snapshot().rounds == tuple("12345")


async def test_many_rounds_go_in_short_steps(url, raw):
    async with AsyncServer(url) as server:
        board = server.board("scores", rules={"rounds": "all", "mode": "set"})
        await board.submit_many([*in_rounds("a", *[1] * 400), *(Row(n, 1, round=1) for n in range(600))])
        raw.config_resetstat()
        results = await asyncio.gather(*(board.submit("a", n, round=1) for n in range(160)))
        assert [result.score for result in results] == list(range(399, 559))
        assert raw.info("commandstats")["cmdstat_evalsha"]["calls"] >= 10
        page = await board.page(1, 1000)
        assert raw.info("commandstats")["cmdstat_hmget"]["calls"] >= 3
        assert (len(page), await board.standings(), len(await board.friends(range(600)))) == (601, page, 600)


def test_a_thousand_rounds_and_no_more(blocking):
    board, steps = blocking.board("scores", rules={"rounds": 999}), []
    assert board.submit_many(in_rounds("a", *[0.1] * 1000), progress=steps.append) == Batch(1000, 0)
    assert steps == [1000]  # All of one player's rows make one swap.
    assert (board.get_score("a"), len(board.entry("a").rounds), board.entry("a").dropped) == (99.9, 1000, ("1000",))
    for rows in ([Row("b", 1, round=1), Row("b", 1, round="extra")], in_rounds("b", *[1] * 1001)):
        with pytest.raises(InvalidInputError, match="1,000"):
            board.submit_many(rows)
    assert (board.size(), board.submit("b", 1, round=1000).score) == (1, 1)


@pytest.mark.parametrize("change", [{"rounds": 3}, {"rounds": None}, {"order": "asc"}, {"tiebreak": ["wins:asc"]}])
def test_what_has_decided_the_totals_cannot_change(board, change):
    board.create(rounds=2, tiebreak=["wins"])
    board.submit("a", 1, round=1)
    with pytest.raises(ConflictError, match=f"its {next(iter(change))} cannot change"):
        board.create(**change)
    assert board.create(tiebreak=["guess:asc", "wins"]).values == ("guess", "wins")


@pytest.fixture
def races(server):
    times = {"may": {"a": 60, "b": 61, "c": 62}, "june": {"b": 60, "c": 60, "d": 70}, "july": {"c": 59, "a": 65}}
    for name, results in times.items():
        server.board(name, rules={"order": "asc", "mode": "best", "display": "time"}).submit_many(results)
    return list(times)


def test_a_series_gives_points_by_place_and_counts_the_best(board, races):
    assert board.merge(races, points=[10, 6], rounds=2, weights=[1, 1, 1.5]) == 4
    assert [(entry.player, entry.score, entry.rounds, entry.dropped) for entry in board.page()] == [
        ("c", 25, {"may": 0, "june": 10, "july": 15}, ("may",)),
        ("a", 19, {"may": 10, "july": 9}, ()),
        ("b", 16, {"may": 6, "june": 10}, ()),
        ("d", 0, {"june": 0}, ()),
    ]
    assert (board.rules().order, board.rules().display, board.snapshot().rounds) == ("desc", "number", tuple(races))
    board.merge(races[:1], points=[10, 6], replace=True)
    assert (board.get_top(), board.snapshot().rounds) == ([("a", 10), ("b", 6), ("c", 0)], ("may",))


@pytest.mark.parametrize(
    ("how", "top"),
    [
        ({"rounds": 2}, [("c", 119), ("b", 121), ("a", 125), ("d", 70)]),
        ({"points": "place"}, [("c", 5), ("a", 3), ("b", 3), ("d", 3)]),
        ({"rounds": "all", "missing": "skip"}, [("c", 181)]),
    ],
)
def test_a_series_that_the_lowest_wins(board, races, how, top):
    board.merge(races, **how)
    assert board.get_top() == top


def test_a_series_of_seasons(server, board, raw):
    weekly = server.board("weekly", rules={"every": "1h"})
    weekly.submit("a", 1)
    turn_season(raw, "weekly")
    weekly.submit("a", 2)
    board.merge([weekly.season(-1), weekly], rounds=1)
    assert (board.entry("a").rounds, board.get_score("a")) == ({"1": 1, "2": 2}, 2)


@pytest.mark.parametrize(
    ("sources", "how", "said"),
    [
        (["may", "may"], {}, "given twice"),
        (["may", "scores"], {}, "cannot be a source"),
        (["may"], {"aggregate": "max"}, "no aggregate"),
        (["may"], {"points": "place"}, "last first"),
        (["may"], {}, "last first"),
        (["may"], {"points": [1, 2]}, "last first"),
        (["may"], {"points": []}, "first place at least"),
    ],
)
def test_a_series_that_would_be_wrong_is_refused(board, races, sources, how, said):
    board.merge(races, points=[2, 1], rounds=2)
    before = board.page()
    with pytest.raises((ConflictError, InvalidInputError), match=said):
        board.merge(sources, replace=True, **how)
    assert board.page() == before


def test_a_total_that_lacks_a_round_does_not_win_a_merge(server, board):
    server.board("golf", rules={"rounds": "all", "order": "asc"}).submit_many(
        in_rounds("a", 70, 72) + in_rounds("b", 75)
    )
    with pytest.raises(InvalidInputError, match="'b', lack a round"):
        board.merge(["golf"], aggregate="min")
    board.merge(["golf"], missing="skip")
    assert board.get_top() == [("a", 142)]


@pytest.mark.parametrize(
    ("aggregate", "rows"),
    [
        ("sum", [("b", 10, {"time": 0.3}, {"n": 4}), ("a", 10, {"time": 9}, {"n": 3})]),
        ("max", [("a", 6, {"time": 8}, {"n": 3}), ("b", 5, {"time": 0.1}, {"n": 2})]),
    ],
)
def test_a_merge_carries_values_and_data(server, board, aggregate, rows):
    rules = {"mode": "best", "tiebreak": ["time:asc"]}
    server.board("x", rules=rules).submit_many(
        [("a", 4, {"time": 1}, None, {"n": 1}), ("b", 5, {"time": 0.1}, None, {"n": 2})]
    )
    server.board("y", rules=rules).submit_many(
        [("a", 6, {"time": 8}, None, {"n": 3}), ("b", 5, {"time": 0.2}, None, {"n": 4})]
    )
    board.merge(["x", "y"], aggregate=aggregate)
    assert [(entry.player, entry.score, entry.values, entry.data) for entry in board.page()] == rows
    server.board("z").create(tiebreak=["time"])
    with pytest.raises(InvalidInputError, match="different ways"):
        server.board("all").merge(["x", "z"])


def test_a_merge_keeps_the_names_that_its_sources_have_of_their_own(server, board):
    for race, bib in (("may", 1), ("june", 2)):
        server.board(race, rules={"profiles": own_profiles(race)}).submit(bib, bib, profile={"username": race})
    board.merge(["may", "june"], points=[1])
    server.board("may").delete()
    assert [entry.profile for entry in board.page(profiles=True)] == [{"username": "june"}, {"username": "may"}]


def test_a_plain_merge_leaves_profiles_alone_and_keeps_data(server, board):
    server.board("a", rules={"profiles": own_profiles("a")}).submit("x", 1, profile={"username": "A"}, data={"n": 1})
    board.create(profiles=own_profiles("scores"))
    board.set_profile("x", {"username": "Mine"})
    board.merge(["a"])
    assert (board.profile("x"), board.entry("x").data) == ({"username": "Mine"}, {"n": 1})


def test_an_omitted_tiebreak_stays_last_in_a_merge_of_two_modes(server, board):
    server.board("x", rules={"mode": "best", "tiebreak": ["time:asc"]}).submit("a", 5, values={"time": 9})
    server.board("y", rules={"mode": "set", "tiebreak": ["time:asc"]}).submit("b", 5)
    board.merge(["x", "y"])
    assert board.get_top() == [("a", 5), ("b", 5)]


@pytest.mark.parametrize(("points", "order"), [([10, 8], "desc"), ("place", "asc")])
def test_an_empty_board_becomes_a_series_and_a_series_counts_other_rounds(server, points, order):
    races = {"may": {"a": 2, "b": 1}, "june": {"a": 1, "b": 2}, "july": {"a": 2, "b": 1}}
    for name, scores in races.items():
        server.board(name).submit_many(scores)
    series, fresh = server.board("series"), server.board("fresh")
    series.create(title="Summer", history="all", mode="set")
    if order == "asc":
        with pytest.raises(ConflictError, match="the other --order"):
            series.merge(races, points=points, rounds=3)
        series.create(order=order)
    for rounds in (3, 1):
        fresh.delete()
        for board in (series, fresh):
            board.merge(races, points=points, rounds=rounds, replace=rounds == 1)
            board.submit("b", 1, round="august")
        assert series.page() == fresh.page()
        assert (series.rules().title, series.rules().rounds, series.rules().order) == ("Summer", rounds, order)
    with pytest.raises(ConflictError, match="--replace"):
        series.merge(races, points=points, rounds=2)
    assert series.rules().rounds == 1


@pytest.mark.parametrize("rules", [{"mode": "set"}, {"rounds": 2, "every": "day"}])
def test_a_merge_gives_no_other_rounds_to_a_plain_board_with_scores_or_to_seasons(board, races, rules):
    before = board.create(**rules)
    board.submit("a", 1, round="may" if before.rounds else None)
    with pytest.raises(ConflictError, match="a merge cannot change that"):
        board.merge(races, points=[2, 1], rounds=1, replace=True)
    assert (board.rules(), board.get_top()) == (before, [("a", 1)])


def test_the_values_of_each_round_can_be_read_also_during_a_freeze(board):
    board.create(rounds=1, mode="set", tiebreak=["off"], show=["table"])
    board.submit("ana", 7, round="a", values={"off": 2.5})
    board.submit("ana", 3, round="dropped", values={"off": 1})
    board.submit("ana", 0, values={"table": 4})
    board.submit("bo", 1, round="a")
    shown = {"ana": {"a": {"off": 2.5}, "dropped": {"off": 1}, None: {"table": 4}}, "bo": {}}
    assert board.round_values(["ana", "bo", "cy"], unfrozen=True) == shown
    board.freeze()
    board.submit("cy", 1, round="a", values={"off": 9})
    board.submit("bo", 2, round="a", values={"off": 8})
    assert board.round_values(["ana", "bo", "cy"]) == shown
    held = {"bo": {"a": {"off": 8}}, "cy": {"a": {"off": 9}}}
    assert board.round_values(["ana", "bo", "cy"], unfrozen=True) == shown | held
    board.ban("cy")
    assert board.round_values(["cy"], unfrozen=True) == {}


@pytest.mark.parametrize(("values", "found"), [(None, {}), ({"off": 2}, {None: {"off": 2}})])
def test_without_rounds_all_values_are_the_players_own(board, values, found):
    board.create(show=list(values or ()))
    board.submit("ana", 7, values=values)
    assert board.round_values(["ana"]) == {"ana": found}
