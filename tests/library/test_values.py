"""Values beside the score, tie-breaks and data. test_model.py tries them under every combination of rules."""

import asyncio
import copy
import json
import pickle
import random
from dataclasses import asdict
from datetime import timedelta

import pytest

from leaderboard import (
    AsyncServer,
    Batch,
    ConflictError,
    InvalidInputError,
    OutOfStepError,
    Row,
    ScoreTooLargeError,
    Server,
    ServerRefusedError,
)
from tests.support.servers import turn_season

CONTEST = {"tiebreak": ["wins", "penalty:asc"], "show": ["played"]}
every_tie_rule = pytest.mark.parametrize("ties", ["shared", "dense", "first"])


def places(board):
    return [(entry.rank, entry.player) for entry in board.page()]


@pytest.mark.parametrize(
    ("ties", "ranks"), [("shared", [1, 2, 2, 4, 5]), ("dense", [1, 2, 2, 3, 4]), ("first", [1, 2, 3, 4, 5])]
)
def test_each_tiebreak_decides_in_turn_and_then_the_tie_rule(board, raw, ties, ranks):
    board.create(**CONTEST, ties=ties)
    for player, score, wins, penalty in [
        ("e", 4, 9, 0),
        ("d", 5, 1, 30),
        ("c", 5, 1, 20),
        ("b", 5, 1, 20),
        ("a", 5, 2, 99),
    ]:
        board.submit(player, score, values={"wins": wins, "penalty": penalty, "played": ord(player)})
    assert places(board) == list(zip(ranks, "acbde", strict=True))
    assert list(board.entry("a").values.items()) == [("wins", 2), ("penalty", 99), ("played", 97)]
    assert raw.zrange("scores", 0, 1, withscores=True) == [("e", 4), ("a", 5)]


@pytest.mark.parametrize(
    ("mode", "score", "values", "data"),
    [
        ("add", 9, {"wins": 3, "penalty": 0.3, "played": 0}, {"replay": "second"}),
        ("set", 4, {"wins": 2, "penalty": 0.2}, {"replay": "second"}),
        ("best", 5, {"wins": 1, "penalty": 0.1}, {"replay": "first"}),
    ],
)
def test_values_and_data_follow_the_mode(board, mode, score, values, data):
    board.create(**CONTEST, mode=mode)
    board.submit("a", 5, values={"wins": 1, "penalty": 0.1}, data={"replay": "first"})
    result = board.submit("a", 4, values={"wins": 2, "penalty": timedelta(seconds=0.2)}, data={"replay": "second"})
    entry = board.entry("a")
    assert (result.score, result.values) == (entry.score, entry.values) == (score, values)
    assert entry.data == data


def test_under_best_an_omitted_tiebreak_ranks_last_and_a_better_row_drops_the_old_data(board):
    board.create(mode="best", tiebreak=["time:asc"])
    board.submit_many([Row("a", 1, {"time": 5}, data={"replay": 1}), ("b", 2, {"time": 2**53}), ("a", 2)])
    assert [(e.player, e.values, e.data) for e in board.page()] == [("b", {"time": 2**53}, {}), ("a", {}, {})]


@pytest.mark.parametrize("order", ["desc", "asc"])
@pytest.mark.parametrize("direction", ["", ":asc"])
def test_numbers_of_every_size_sort_exactly(board, order, direction):
    numbers = [0, 5e-324, 1e-9, 0.1, 1, 1 + 2**-52, 255, 256, 2**32, 2**53 - 1, 2**53]
    numbers = sorted({*numbers, *(-number for number in numbers)})
    board.create(order=order, mode="set", tiebreak=[f"x{direction}"])
    pairs = [(score, x) for score in numbers for x in numbers]
    board.submit_many((repr(pair), pair[0], {"x": pair[1]}) for pair in random.Random(0).sample(pairs, len(pairs)))
    pairs.sort(key=lambda pair: (-pair[0] if order == "desc" else pair[0], pair[1] if direction else -pair[1]))
    found = board.page(1, 1000)
    assert [(entry.score, entry.values["x"]) for entry in found] == pairs
    assert ([entry.rank for entry in found], board.standings()) == (list(range(1, len(pairs) + 1)), found)
    assert board.submit("minus zero", -0.0, values={"x": -0.0}).rank == board.entry("(0, 0)").rank


def test_sixteen_values_with_any_names(board):
    names = ["é\n", '"', "a=b", *map(str, range(13))]
    board.create(tiebreak=names)
    with board.events() as events:
        board.submit(b"\xff", 1, values=dict.fromkeys(names, 1 / 3))
        assert events.get(10).values == board.page()[0].values == dict.fromkeys(names, 1 / 3)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"tiebreak": "wins"}, "must be a list"),
        ({"tiebreak": ["wins:up"]}, "only :asc or :desc"),
        ({"tiebreak": ["wins", "wins:asc"]}, "twice"),
        ({"show": ["score"]}, "cannot be called"),
        ({"tiebreak": list("abcdefgh"), "show": list("ijklmnopq")}, "at most 16"),
        ({"matches": (3, 1, 0), "show": list("abcdefghij")}, "matches take 7"),
        ({"matches": (3, 1)}, "a win, a draw and a loss"),
        ({"matches": (3, 1, 0), "mode": "best"}, "only one match"),
        ({"matches": (3, 1, 0), "mode": "best", "rounds": "all"}, "only one match"),
        ({"rounds": 0}, "rounds must be"),
        ({"rounds": True}, "rounds must be"),
        ({"rounds": "all", "mode": "set", "cap": 3}, "cap cannot go with rounds"),
    ],
)
def test_unusable_rules_are_refused(board, raw, rules, said):
    with pytest.raises(InvalidInputError, match=said):
        board.create(**rules)
    assert raw.keys() == []


@pytest.mark.parametrize("rules", [{}, CONTEST])
@pytest.mark.parametrize(
    ("details", "said"),
    [
        ({"values": {"wnis": 1}}, "has no value 'wnis'"),
        ({"values": {"wnis": 1}, "data": {"a": 1}}, "has no value 'wnis'"),
        ({"values": {"wins": "1"}}, "must be a number"),
        ({"values": {"wins": float("nan")}}, "finite"),
        ({"values": [1]}, "must be a mapping"),
        ({"round": "1"}, "has no rounds"),
        ({"data": "r7"}, "must be a mapping"),
        ({"data": {"at": object()}}, "only what JSON can"),
        ({"data": {"x": json.loads("[" * 32 + "]" * 32)}}, "at most 32 deep"),
        ({"data": {"x": "é" * 2045}}, "at most 4,096 bytes"),
    ],
)
def test_a_score_that_does_not_fit_changes_nothing(board, rules, details, said):
    stored = board.create(**rules)
    board.submit("a", 1)
    rows = [*[("a", 1)] * 1500, Row("a", 1, **details)]
    for call in (lambda: board.submit("a", 1, **details), lambda: board.submit_many(rows), lambda: board.replace(rows)):
        with pytest.raises(InvalidInputError, match=f"{said}|has no round, and other rows do"):
            call()
    assert (board.get_top(), board.rules()) == ([("a", 1)], stored)


def test_a_writer_that_knew_other_values_is_refused(board, blocking):
    board.create(show=["wins"])
    board.submit("a", 1, values={"wins": 1})
    blocking.board("scores").delete()
    blocking.board("scores").create(show=["goals"])
    with pytest.raises(InvalidInputError, match="its values are goals"):
        board.submit("a", 1, values={"wins": 1})


@every_tie_rule
def test_a_value_that_would_overflow_refuses_its_whole_step(board, ties):
    board.create(**CONTEST, ties=ties)
    board.submit("a", 1, values={"wins": 2**53})
    with pytest.raises(ScoreTooLargeError):
        board.submit_many([("b", 1, {"wins": 1}), ("a", 1, {"wins": 1})])
    assert board.get_top() == [("a", 1)]


@every_tie_rule
@pytest.mark.parametrize("call", ["submit", "submit_many", "replace"])
def test_the_first_data_moves_a_board_to_format_2(board, raw, ties, call):
    board.create(ties=ties)
    board.submit_many([("a", 5), ("b", 5)])
    before = board.page()
    assert json.loads(raw.get("ranktop:{scores}:rules"))["format"] == 1
    data = {"replay": "r7", "é": [1, 0.1, None, {"deep": True}], "id": 2**63}
    if call == "submit":
        board.submit("c", 1, data=data)
    else:
        getattr(board, call)([*[("a", 5), ("b", 5)] * (call == "replace"), Row("c", 1, data=data)])
    assert json.loads(raw.get("ranktop:{scores}:rules"))["format"] == 2
    assert [(e.rank, e.player, e.data) for e in board.page()] == [
        *((e.rank, e.player, {}) for e in before),
        (2 if ties == "dense" else 3, "c", data),
    ]
    with pytest.raises(ConflictError, match="data cannot change"):
        board.create(data=None)


async def test_concurrent_scores_keep_their_order_past_the_first_data(url):
    async with AsyncServer(url) as server:
        board = server.board("scores")
        calls = [board.submit("a", n, mode="set", data={"n": n} if n % 3 == 1 else None) for n in range(50)]
        outcomes = await asyncio.gather(*calls, board.submit("a", 99, values={"x": 1}), return_exceptions=True)
        assert [result.previous_score for result in outcomes[1:50]] == list(range(49))
        assert isinstance(outcomes[50], InvalidInputError)
        assert (await board.entry("a")).data == {"n": 49}


def test_scores_with_values_count_once(connect, proxy):
    board = connect(f"{proxy.url}?socket_timeout=0.3").board("scores", rules=CONTEST)
    board.submit("a", 0)
    proxy.lose(2, "cut")
    assert board.submit("a", 1, values={"wins": 1}).values["wins"] == 1
    first, repeat = (board.submit("a", 1, values={"wins": 1}, id="x") for _ in range(2))
    assert (first.values["wins"], repeat.values, repeat.duplicate) == (2, first.values, True)
    proxy.lose_at_random(0.4)
    assert board.submit_many([("a", 1, {"wins": 1})] * 9000, id="y") == Batch(9000, 0)
    with pytest.raises(InvalidInputError, match="other rows"):
        board.submit_many([("a", 1, {"wins": 2})] * 9000, id="y")
    assert (board.get_score("a"), board.entry("a").values["wins"]) == (9002, 9002)


def test_an_event_tells_of_a_change_of_values_alone_and_never_of_data(board, raw):
    board.create(**CONTEST)
    board.submit_many([("a", 5), ("b", 5, {"wins": 1})])
    with board.events() as events, raw.pubsub(ignore_subscribe_messages=True) as messages:
        messages.subscribe("ranktop:events:0:scores")
        messages.get_message(timeout=10)
        board.submit("a", 0, values={"wins": 2}, data={"token": "secret"})
        event = events.get(10)
        assert "secret" not in messages.get_message(timeout=10)["data"]
    assert (event.score, event.previous_score, event.rank, event.previous_rank) == (5, 5, 1, 2)
    assert event.values == {"wins": 2, "penalty": 0, "played": 0}


@every_tie_rule
def test_a_tiebreak_can_be_added_under_scores_and_no_value_can_go(board, raw, ties):
    board.create(ties=ties, every="1h")
    board.submit_many([("c", 5), ("a", 5)])
    turn_season(raw, "scores")
    board.submit_many([("c", 5), ("b", 5), ("a", 5)])
    board.create(tiebreak=["guess:asc"])
    board.submit("c", 0, values={"guess": 3})
    assert [(entry.player, entry.values) for entry in board.page()] == [
        ("b", {"guess": 0}),
        ("a", {"guess": 0}),
        ("c", {"guess": 3}),
    ]
    board.create(tiebreak=["guess"])
    assert [[entry.player for entry in each.page()] for each in (board, board.season(-1))] == [list("cba"), list("ca")]
    for change, said in (({"tiebreak": None}, "move it to show"), ({"order": "asc"}, "order cannot change")):
        with pytest.raises(ConflictError, match=said):
            board.create(**change)
    board.create(tiebreak=None, show=["guess"])
    assert (board.entry("c").values, raw.keys("*order-*"), raw.keys("*distinct-*")) == ({"guess": 3}, [], [])


@every_tie_rule
@pytest.mark.parametrize("change", [("c", 100), ("c", 3.5), ("e", 3.5), ("a", -100), ("new", 0)])
def test_another_programs_write_is_noticed_and_repaired(board, raw, ties, change):
    board.create(**CONTEST, ties=ties)
    board.submit_many((player, 5 - n, {"wins": n}) for n, player in enumerate("abcde"))
    raw.zadd("scores", dict([change]))
    with pytest.raises(OutOfStepError, match="ranktop repair"):
        board.page(1, 3)
    with pytest.raises(OutOfStepError):
        board.submit(change[0], 1, values={"wins": 1})
    snapshot = board.snapshot()
    assert (snapshot.out_of_step, board.repair(), board.repair()) == (True, True, False)
    assert [(e.player, e.score, e.values) for e in board.page()] == [
        (e.player, e.score, e.values) for e in snapshot.rows
    ]
    assert board.entry("e").values["wins"] == 4


@pytest.mark.parametrize("tiebreak", [[], ["wins"]])
def test_a_player_with_two_entries_in_the_index_is_repaired(board, raw, tiebreak):
    board.create(ties="first", tiebreak=tiebreak, mode="set")
    board.submit_many({"a": 10, "b": 20})
    raw.zrem("scores", "a")
    raw.zadd("scores", {"z": 5})
    board.submit("a", 1)
    assert (board.repair(), board.get_top()) == (True, [("b", 20), ("z", 5), ("a", 1)])


def test_data_does_not_go_stale_when_declared_rules_vanish(url, raw):
    for score, data in ((1, {"replay": 1}), (2, None)):
        raw.delete("ranktop:{scores}:rules")
        with Server(url) as server:
            board = server.board("scores", rules={"mode": "best"})
            board.submit("a", score, data=data)
            board.submit("b", 0, data={"replay": 0})
            assert board.entry("a").data == (data or {})


def test_a_refused_replacement_with_data_leaves_the_format_alone(board):
    rules = board.create(mode="best")
    board.submit("a", 1)
    with pytest.raises(ConflictError):
        board.replace([Row("a", 1, data={"n": 1})], only_if_empty=True)
    assert board.rules() == rules


def test_a_player_whom_another_program_removed_comes_back_with_nothing(board, raw):
    board.create(show=["wins"])
    board.submit_many([("a", 1, {"wins": 1}), ("b", 1, {"wins": 1})])
    raw.zrem("scores", "a")
    assert board.submit("a", 1).values == {"wins": 0}


@every_tie_rule
def test_every_side_key_follows_the_expiry_and_goes_with_the_last_player(board, raw, ties):
    def side_keys():
        return [
            key
            for key in raw.scan_iter()
            if any(kind in key for kind in ("order", "distinct", "first", "records", "round"))
        ]

    board.create(**CONTEST, ties=ties, rounds="all")
    board.set_expiry(600)
    board.submit("a", 1, round=1, values={"wins": 1})
    assert len(side_keys()) == 4 + (ties != "shared")
    assert {raw.pexpiretime(key) for key in side_keys()} == {raw.pexpiretime("scores")}
    board.set_expiry(None)
    assert {raw.ttl(key) for key in side_keys()} == {-1}
    board.remove("a")
    assert side_keys() == []


def test_a_replacement_whose_records_were_evicted_is_refused(blocking, raw):
    board = blocking.board("scores", rules={"show": ["wins"]})
    board.submit("old", 1)
    with pytest.raises(ServerRefusedError, match="lost part"):
        board.replace([("a", 1, {"wins": 1})], progress=lambda _: raw.delete(*raw.keys("*staging*records")))
    assert board.get_top() == [("old", 1)]


@pytest.mark.parametrize(
    "rules", [CONTEST, {**CONTEST, "rounds": 2}, {**CONTEST, "matches": (3, 1, 0), "ties": "first"}]
)
def test_declared_rules_that_vanished_are_put_back_over_their_records(url, raw, rules):
    round = 1 if "rounds" in rules else None
    with Server(url) as server:
        server.board("scores", rules=rules).submit_many([("a", 1, {"wins": 1}, round), ("b", 1, {"wins": 0}, round)])
    raw.delete("ranktop:{scores}:rules")
    with Server(url) as server:
        board = server.board("scores", rules=rules)
        assert board.submit("c", 1, values={"wins": 2}, round=round).rank == 1
        assert [(entry.player, entry.values["wins"]) for entry in board.page()] == [("c", 2), ("a", 1), ("b", 0)]


def test_a_large_board_takes_shorter_steps_and_every_row(blocking):
    board, steps = blocking.board("scores", rules=CONTEST), []
    rows = [(f"p{n}", n % 7, {"wins": n}) for n in range(53_000)]
    assert board.submit_many(rows, progress=steps.append) == Batch(53_000, 0)
    assert (steps[1] - steps[0], steps[-2] - steps[-3]) == (1000, 400)
    assert [entry.values["wins"] for entry in board.standings()] == sorted(range(53_000), key=lambda n: (-(n % 7), -n))


def test_entries_can_be_hashed_copied_and_sent(board):
    board.submit("a", 1)
    plain = board.entry("a")
    with pytest.raises(TypeError):
        plain.values["wins"] = 1
    board.submit("a", 1, data={"replay": "r7"})
    for entry in (plain, board.entry("a")):
        assert {entry} == {copy.deepcopy(entry), pickle.loads(pickle.dumps(entry))}
        assert json.loads(json.dumps(asdict(entry)))["data"] == entry.data
