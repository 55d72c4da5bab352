"""A declared rule that would change results or retention is never ignored."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from leaderboard import ConflictError, Server

WEEKLY = {"every": "week"}
GAME = {"leagues": ["low", "high"], "every": "week"}
END = datetime(2100, 1, 1, 17, tzinfo=UTC)
CHANGES = [
    (WEEKLY | {"keep": 2}, {"keep": 52}),
    (WEEKLY | {"keep": 2}, {"keep": None}),
    (WEEKLY | {"tz": "UTC"}, {"tz": "Europe/Rome"}),
    ({"ends": None}, {"ends": END}),
    ({"ends": END}, {"ends": "2100-01-01 18:00"}),
    ({"ties": "shared"}, {"ties": "first"}),
    ({"mode": "best", "cap": 5}, {"cap": 50}),
    ({"tiebreak": ["wins"]}, {"tiebreak": ["wins:asc"]}),
    ({"history": "30d"}, {"history": "all"}),
    ({"profiles": "user:"}, {"profiles": "account:"}),
    (WEEKLY | {"span": 2}, {"span": 3}),
    (GAME | {"promote": 1}, {"promote": 2}),
    (GAME | {"cohort": 30}, {"cohort": 20}),
    (GAME | {"hall": "sum"}, {"hall": "best"}),
    (GAME | {"weights": [1, 2]}, {"weights": {"high": 2.5}}),
    (GAME, {"leagues": ["low", "mid", "high"]}),
]


@pytest.mark.parametrize(("stored", "change"), CHANGES, ids=str)
def test_it_is_refused_until_create_applies_it(blocking, url, stored, change):
    old_worker = blocking.board("b", rules=stored)
    old_worker.create()
    with Server(url) as server:
        new_worker, (rule,) = server.board("b", rules=stored | change), change
        for call in (lambda: new_worker.submit("ana", 1), new_worker.get_top):
            with pytest.raises(ConflictError, match=rf"stored with {rule}=.* create\({rule}="):
                call()
        applied = new_worker.create(**change)
        assert new_worker.submit("ana", 1).score == 1
    assert old_worker.submit("bo", 2).score == 2
    assert old_worker.rules() == applied


def test_only_a_value_that_was_replaced_is_stale(server):
    board = server.board("b")
    for keep in (2, 3, 4):
        board.create(every="week", keep=keep, ties="first" if keep == 3 else "dense")
    assert server.board("b", rules=WEEKLY | {"keep": 2, "ties": "first"}).submit("ana", 1).score == 1
    with pytest.raises(ConflictError, match=r"create\(keep=5\)"):
        server.board("b", rules=WEEKLY | {"keep": 5, "ties": "first"}).submit("ana", 1)
    board.delete()
    board.create(every="week", keep=4)
    with pytest.raises(ConflictError, match=r"create\(keep=2\)"):
        server.board("b", rules=WEEKLY | {"keep": 2}).submit("ana", 1)


@pytest.mark.parametrize("rule", [{"order": "asc"}, {"mode": "best"}, {"every": "day"}], ids=str)
def test_what_a_score_means_is_never_stale(server, rule):
    server.board("b").create(**rule)
    server.board("b").create(**dict.fromkeys(rule))
    with pytest.raises(ConflictError, match="declares"):
        server.board("b", rules=rule).submit("ana", 1)


@pytest.mark.parametrize(
    "declared",
    [
        *(
            {"ends": when}
            for when in (timedelta(hours=2), "2h", "17:00", "tomorrow", "2100-01-01 18:00", END.timestamp())
        ),
        {"title": "Cup", "display": "time", "show": ["kills"], "data": True},
        {"every": "60m", "history": timedelta(hours=48), "tz": ZoneInfo("Europe/Rome"), "tiebreak": ["wins:desc"]},
    ],
    ids=str,
)
def test_what_does_not_conflict(server, declared):
    server.board("b").create(every="1h", history="2d", tz="Europe/Rome", tiebreak=["wins"], ends=END)
    assert server.board("b", rules=declared).submit("ana", 1).score == 1


@pytest.mark.parametrize(
    "rules", [WEEKLY, GAME, {"leagues": ["a"]}, {"rounds": "all"}, {"matches": (3, 1, 0)}], ids=str
)
def test_a_read_of_a_board_that_became_plain_is_refused_as_a_write_is(server, rules):
    server.board("b").submit("ana", 1)
    board, messages = server.board("b", rules=rules), set()
    for call in (board.get_top, board.size, board.snapshot, lambda: board.submit("bo", 1)):
        with pytest.raises(ConflictError, match="holds scores") as caught:
            call()
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_stale_worker_goes_on_after_the_server_has_lost_its_data(server, blocking, raw, is_restored):
    worker = server.board("b", rules=WEEKLY | {"keep": 2})
    worker.submit("ana", 1)
    blocking.board("b").create(keep=52)
    worker.submit("ana", 1)
    lines = list(blocking.dump(["b"]))
    raw.flushall()
    if is_restored:
        blocking.restore(lines)
    assert worker.submit("bo", 1).score == 1
    assert blocking.board("b", rules=WEEKLY | {"keep": 2}).rules().keep == 52


def test_replaced_values_that_an_earlier_release_left_behind_are_dropped(server, raw):
    raw.sadd("ranktop:{b}:replaced", "keep=52")
    server.board("b").create(every="week", keep=2)
    with pytest.raises(ConflictError, match="keep=52"):
        server.board("b", rules=WEEKLY | {"keep": 52}).submit("ana", 1)
