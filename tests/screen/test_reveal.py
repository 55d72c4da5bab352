"""What a reveal announces, on a clock that the tests give it."""

from itertools import groupby

import pytest

from dashboard.live.builder import FrameBuilder
from dashboard.live.frame import View
from dashboard.live.names import Names
from dashboard.live.pause import MOST_ROWS
from dashboard.live.race import RaceRecorder
from dashboard.live.reveal import Reveal, announcement
from dashboard.live.reveal_finder import Reveals
from leaderboard import AsyncServer
from tests.support.hall import TEAMS, tied_quiz


@pytest.fixture
async def read(url):
    async with AsyncServer(url) as server:

        async def read(board):
            builder = FrameBuilder(server.board(board.name), Names(server), RaceRecorder())
            view = View(board.name, rows=MOST_ROWS)
            return await builder.build(view, await builder.read(view), 0)

        yield read


async def frames_of_a_reveal(read, board):
    frames = [await read(board)]
    while frames[-1].snapshot.frozen:
        board.reveal()
        frames.append(await read(board))
    return frames


def played(frames, seconds_apart, acts=("placed", "finale")):
    """Each announcement, with how long it was up."""
    reveal, said = Reveal(), []
    for tick in range(1200):
        frame = frames[min(len(frames) - 1, int(tick / 10 / seconds_apart))]
        reveal.observe(frame, tick / 10)
        if (scene := reveal.scene(tick / 10)) and scene.act in acts:
            said.append(announcement(frame, scene, str))
    return {text: len(list(ticks)) / 10 for text, ticks in groupby(said)}


def frozen(board, shown, held):
    board.submit_many(shown)
    board.freeze()
    board.submit_many(held)
    return board


async def test_a_tie_is_announced_as_one(read, blocking):
    board = frozen(blocking.board("b"), {"ana": 9, "bo": 5, "cy": 4, "di": 1}, {"di": 3, "cy": 5, "bo": 4, "ed": 20})
    board.submit("ed", -18)
    assert [*played(await frames_of_a_reveal(read, board), 5)] == [
        "ed is #4 with 2",
        "di draws level at #3 with 4",
        "cy draws level at #1 with 9",
        "bo draws level at #1 with 9",
        "★ cy, bo and ana share first place with 9 ★",
    ]


@pytest.mark.parametrize("rules", [{}, {"ties": "dense"}, {"ties": "first"}, {"order": "asc"}])
async def test_each_climb_is_the_same_however_many_come_between_two_frames(read, blocking, rules):
    shown, held = {f"p{n}": 3 * n for n in range(12)}, {f"p{n}": 5 * n % 7 + 1 for n in range(13)}
    frames = await frames_of_a_reveal(read, frozen(blocking.board("b", rules=rules), shown, held))
    slowly = played(frames, 5)
    assert len(slowly) == 14
    for step in (1, 4, 11):
        quickly = played([*frames[:-1:step], frames[-1]], 0.1)
        assert ([*quickly], min(quickly.values()) >= 0.5) == ([*slowly], True)


async def test_a_score_a_second_is_kept_up_with_and_the_finale_names_every_winner(read, blocking):
    frames = await frames_of_a_reveal(read, tied_quiz(blocking.board("b"), winners=10))
    *climbs, (finale, seconds) = played(frames, 1).items()
    assert (len(climbs), [team for team in TEAMS if team in finale]) == (23, TEAMS[-10:])
    assert seconds == pytest.approx(30, abs=0.2)
    assert sum(played(frames, 1, ("uncovered", "placed", "next")).values()) < 23 + 8


async def test_nobody_climbs_where_a_frame_falls_between_the_steps_of_lifting_a_freeze(read, blocking):
    frames = await frames_of_a_reveal(read, tied_quiz(blocking.board("b"), winners=1))
    assert played([frames[0], frames[20]], 1, ("uncovered", "placed")) == {}


@pytest.mark.parametrize("undone", ["ana", "bo"])
async def test_the_undo_of_a_held_score_is_no_reveal(read, blocking, undone):
    board = blocking.board("b", rules={"rounds": "all", "history": "all"})
    board.submit_many([("ana", 2, None, "1"), ("bo", 1, None, "1")])
    board.freeze()
    for player in sorted(("ana", "bo"), key=undone.__eq__):
        board.submit(player, 5, round="2")
    before = await read(board)
    board.void(board.last_write())
    assert played([before, await read(board)], 1, ("uncovered", "placed", "next")) == {}


async def test_the_board_on_screen_leads_until_another_reveal_goes_on_without_it(read, blocking):
    scores = {"ana": 2, "bo": 1, "cy": 3}
    a, b = [await frames_of_a_reveal(read, frozen(blocking.board(name), scores, scores)) for name in "ab"]
    reveals = Reveals()

    def first(shown, now):
        return reveals.running((shown, None), now)[0][0]

    for now, frame in ((0, a[0]), (0, b[0]), (1, a[1]), (1.5, b[1])):
        reveals.observe(frame, now)
    assert [first(shown, 9) for shown in "abc"] == ["a", "b", "b"]
    reveals.observe(b[2], 10)
    assert first("a", 10) == "b"
    # As a category does beside the whole table, `a` now has only some of the steps.
    for frame in (a[2], b[3]):
        reveals.observe(frame, 20)
    assert first("a", 20) == "b"
