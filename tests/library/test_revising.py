"""`revise` and `sync` leave what a fresh batch of the same rows would, and keep what others have sent."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from leaderboard import ConflictError, MatchRow, Row

PLAYERS = "abcde"
KINDS = {
    "plain": {},
    "set": {"mode": "set", "ties": "dense", "history": "all"},
    "fastest": {"mode": "best", "order": "asc", "tiebreak": ["x:asc"], "history": "all"},
    "values": {"tiebreak": ["x"], "ties": "dense"},
    "quiz": {"rounds": "all", "mode": "set", "history": "all"},
    "best rounds": {"rounds": 2, "mode": "best", "order": "asc"},
    "round values": {"rounds": "all", "mode": "add", "show": ["x"]},
    "matches": {"matches": (3, 1, 0), "history": "all"},
    "match rounds": {"matches": (2, 1, 0), "rounds": "all", "mode": "set"},
    "added match rounds": {"matches": (3, 1, 0), "rounds": "all"},
    "game days": {"leagues": ["low", "high"], "history": "all", "every": "day"},
    "game": {"leagues": ["low", "high"], "mode": "best"},
    "days": {"every": "day", "history": "all", "mode": "best"},
    "added days": {"every": "day", "history": "all"},
    "days of rounds": {"every": "day", "history": "all", "rounds": "all"},
    "set days": {"every": "day", "history": "all", "mode": "set"},
    "windows": {"every": "day", "span": 3, "history": "all"},
}
NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(days=1)


def some_row(draw, rules):
    round = draw.choice("123") if "rounds" in rules else None
    if "matches" in rules:
        home, away = draw.sample(PLAYERS, 2) if round is None else draw.choice(["ab", "cd", "ba"])
        return MatchRow(home, draw.randrange(3), away, draw.randrange(3), round)
    values = {"x": draw.randrange(3)} if "tiebreak" in rules or "show" in rules else None
    at = NOON - timedelta(days=draw.randrange(4), seconds=draw.randrange(9999)) if "every" in rules else None
    return Row(draw.choice(PLAYERS), draw.choice([0.1, 0.2, 1, 2, 7]), values, round, None, at)


def edited(draw, rows, rules):
    rows = list(rows)
    for _ in range(draw.randint(1, 3)):
        at = draw.randint(0, len(rows))
        rows[at : at + draw.randrange(3)] = [some_row(draw, rules) for _ in range(draw.randrange(3))]
    return rows


def contents(board, rules, **how):
    tables = [board.season(-back) for back in range(5)] if "every" in rules else [board]
    return [
        sorted(
            (e.rank, e.player, e.score, sorted(e.values.items()), sorted(e.rounds.items()))
            for e in table.standings(**how)
        )
        for table in tables
    ]


def fresh(server, rows, rules):
    board = server.board("fresh")
    board.delete()
    board.create(**rules)
    board.submit_many(rows)
    return contents(board, rules)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.sampled
def test_every_version_gives_what_a_fresh_batch_would(blocking, kind, frozen):
    rules, draw, board = KINDS[kind], random.Random(f"{kind}{frozen}"), blocking.board("b")
    board.create(**rules)
    rows = [some_row(draw, rules) for _ in range(6)]
    board.submit_many(rows)
    frozen, shown = frozen and "leagues" not in rules, contents(board, rules)
    if frozen:
        board.freeze()
    for turn in range(16):
        before, rows = rows, edited(draw, rows, rules)
        if turn % 4 == 3:
            days = {str(row.at.date()) for row in before if row.at}
            board.sync(
                rows, players=list(PLAYERS), round_order=list("123") if "rounds" in rules else None, seasons=days
            )
        else:
            board.revise(before, rows)
        assert contents(board, rules, unfrozen=True) == fresh(blocking, rows, rules), (before, rows)
        assert not frozen or contents(board, rules) == shown
    board.unfreeze()
    assert contents(board, rules) == fresh(blocking, rows, rules)
    assert board.sync(rows).changed == board.revise(rows, rows).changed == set()
    if "history" in rules and "every" not in rules:
        assert board.standings(at="now") == board.standings()


@pytest.mark.parametrize("mode", ["add", "set", "best"])
def test_what_others_have_sent_stays(board, mode):
    board.create(mode=mode)
    rows = [("ana", 10), ("bo", 5)]
    board.submit_many(rows)
    board.submit_many([("ana", 30), ("cy", 1)])
    assert board.revise(rows, []).changed == {"ana", "bo"}
    assert board.get_top() == [("ana", 30), ("cy", 1)]


def test_only_the_cell_that_differs_is_written_and_can_be_undone(board):
    board.create(rounds="all", mode="set", history="all")
    rows = [Row("ana", 1, round="A"), Row("ana", 2, round="B"), Row("bo", 3, round="A")]
    board.submit_many(rows)
    board.revise(rows, [rows[0]._replace(score=4), rows[1]])
    assert [(each.player, each.mode, each.score) for each in board.last_write()] == [
        ("bo", "retract", None),
        ("ana", "set", 6),
    ]
    board.void(board.last_write())
    assert sorted(board.get_top()) == [("ana", 3), ("bo", 3)]


def test_a_new_match_stays_a_match(board):
    board.create(matches=(3, 1, 0), history="all")
    board.revise([], [MatchRow("a", 2, "b", 1)])
    assert [(each.player, each.opponent) for each in board.history()] == [("b", "a"), ("a", "b")]


def test_a_reveal_takes_off_a_player_whose_row_went_during_the_freeze(board):
    board.create(ties="first")
    board.submit("Owsl", 7)
    board.freeze()
    board.revise([("Owsl", 7)], [("Owls", 7)])
    assert board.get_top() == [("Owsl", 7)]
    while board.reveal():
        pass
    assert board.get_top() == [("Owls", 7)]


def test_sync_leaves_other_players_and_rounds(board):
    board.create(rounds="all")
    board.submit_many([Row("ana", 1, round="A"), Row("ana", 9, round="Bonus"), Row("bo", 3, round="A")])
    assert board.sync([Row("ana", 2, round="A")]).changed == {"ana"}
    assert board.get_top() == [("ana", 11), ("bo", 3)]


def test_windows_that_do_not_add_up_are_refused(board):
    board.create(every="day", span=2, mode="best")
    with pytest.raises(ConflictError, match="only under the mode 'add'"):
        board.sync([("ana", 1)])


def test_a_corrected_match_keeps_its_pairing(board):
    board.create(matches=(3, 1, 0), rounds="all", mode="set")
    versions = [[MatchRow("a", goals, away, 0, "1")] for goals, away in [(1, "b"), (2, "b"), (2, "c"), (3, "b")]]
    board.submit_many(versions[0])
    for before, after in pairwise(versions[:3]):
        board.revise(before, after)
        board.submit_many(after)
    board.sync(versions[3], players=list("abc"))
    board.submit_match("a", 0, "b", 1, round="1")
    assert board.get_top() == [("b", 3), ("a", 0)]


def test_what_a_removal_or_an_undo_took_off_is_not_subtracted_again(board):
    board.create(history="all")
    board.submit_many([("troll", 99), ("bo", 5)])
    board.void(board.submit("bo", 500))
    board.remove("troll")
    board.revise([("troll", 99), ("bo", 5), ("bo", 500)], [("bo", 5)])
    assert board.get_top() == [("bo", 5)]


@pytest.mark.parametrize(("mode", "score"), [("best", 10), ("add", 0)])
def test_a_dated_row_can_come_back(board, mode, score):
    board.create(every="day", history="all", mode=mode)
    rows = [Row("a", score, at=NOON)]
    board.submit_many(rows)
    board.revise(rows, [])
    board.revise([], rows)
    assert board.season(str(NOON.date())).get_top() == [("a", score)]


def test_sync_sees_values_that_moved_to_another_round(board):
    board.create(rounds="all", mode="set", show=["x"])
    board.submit_many([Row("a", 1, {"x": 1}, "A"), Row("a", 1, {"x": 2}, "B")])
    board.sync([Row("a", 1, {"x": 3}, "A")], round_order=["A", "B"])
    assert (board.entry("a").rounds, board.entry("a").values) == ({"A": 1}, {"x": 3})


def test_a_row_that_is_dated_before_a_sync_still_counts(board):
    board.create(every="day", history="all")
    rows = [Row("a", 2, at=NOON), Row("a", 10, at=NOON)]
    board.submit("a", 1, at=NOON)
    board.sync(rows[:1])
    board.revise(rows[:1], rows)
    assert board.season(str(NOON.date())).get_top() == [("a", 12)]


def test_an_unrelated_undo_does_not_hide_a_correction(board):
    board.create(history="all")
    board.submit("a", 30), board.submit("a", -10)
    board.void(board.submit("a", 5))
    board.revise([("a", 30)], [("a", 20)])
    assert board.get_score("a") == 10
