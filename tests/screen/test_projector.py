import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.live.reveal import Reveal
from dashboard.terminal import projector_grid
from tests.support.hall import TEAMS, tied_quiz


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (120, 40), (200, 55)])
async def test_the_pages_have_everyone_once(watch, raw, size):
    raw.zadd("scores", {f"p{n}x": -n for n in range(230 if size[0] > 40 else 30)})
    async with watch("scores", size=size, projector=True) as viewer:
        await viewer.sees("p0x")
        seen, pages = [], viewer.app.board.panes.projector.pages
        for page in range(1, pages + 1):
            await viewer.sees(f"page {page} of {pages}" * (pages > 1))
            seen += re.findall(r"p(\d+)x", viewer.text())
            await viewer.press("down")
        assert sorted(map(int, seen)) == list(range(raw.zcard("scores")))


async def test_twelve_teams_fit_the_smallest_usual_terminal_with_their_title_columns_and_moves(watch, quiz):
    quiz.create(title="Red Lion Quiz")
    async with watch("quiz", size=(80, 24), projector=True) as viewer:
        await viewer.sees("Red Lion Quiz", "Player R1 R2 Total", "1 Team A 12 24 36", "12 Team L 1 2 3")
        quiz.submit("Team L", 40, round="R2")
        await viewer.sees("1 ▲11 Team L 1 40 41")
        assert "page" not in viewer.text()


async def test_a_tour_comes_back_to_the_leaders_and_goes_on_where_it_left_off(watch, hundred):
    async with watch("scores", size=(40, 12), projector=True) as viewer:
        await viewer.sees("page 1 of 12")
        projector, shown = viewer.app.board.panes.projector, []
        for _ in range(16):
            viewer.app.board._turn_page()
            shown.append(projector.page + 1)
        assert shown == [2, 3, 4, 5, 1, 6, 7, 8, 9, 1, 10, 11, 12, 1, 2, 3]


async def test_top_limits_it(watch, hundred):
    async with watch("scores", projector=True, top=3) as viewer:
        await viewer.sees("p3")
        assert not re.search("p4|page", viewer.text())


async def test_a_reveal_follows_each_player_across_the_pages_to_the_winner(watch, hundred, blocking, monkeypatch):
    for name in ("PAUSE_SECONDS", "CLIMB_SECONDS", "REST_SECONDS"):
        monkeypatch.setattr(f"dashboard.live.reveal.{name}", 0.7)
    board = blocking.board("scores")
    board.freeze()
    board.submit_many({"p99": 495, "p70": 7477})
    async with watch("scores", size=(60, 24), projector=True, edit={}) as viewer:
        await viewer.sees("Frozen, 2 waiting", "space reveal")
        await viewer.press("space")
        await viewer.sees("Next: p70", "p70 ?1 300")
        assert "7,777" not in viewer.text()
        await viewer.press("space")
        await viewer.sees("★ p70 is first with 7,777 ★", "page 1 of")


async def test_the_finale_is_as_long_if_the_freeze_ends_a_frame_later(watch, quiz):
    quiz.freeze()
    quiz.submit("Team F", 10, round="R3")
    async with watch("quiz") as viewer:
        await viewer.sees("frozen, 1 waiting")
        before = viewer.app.board.frame
        quiz.reveal()
        await viewer.sees("The freeze is over")
        after = viewer.app.board.frame
    reveal = Reveal()
    for frame in (before, replace(after, snapshot=replace(after.snapshot, rules=before.snapshot.rules)), after):
        reveal.observe(frame, 0)
    assert (reveal.scene(32).act, reveal.scene(34)) == ("finale", None)


async def test_a_climb_passes_one_row_at_a_time(watch, quiz):
    quiz.freeze()
    quiz.submit_many([("Team F", 10, None, "R3"), ("Team A", 1, None, "R3")])
    async with watch("quiz") as viewer:
        await viewer.sees("frozen, 2 waiting")
        reveal = Reveal()
        reveal.observe(viewer.app.board.frame, 0)
        assert reveal.scene(0) is None
        quiz.reveal()
        await viewer.sees("frozen, 1 waiting")
        reveal.observe(viewer.app.board.frame, 0)
    scenes = [reveal.scene(tick / 20) for tick in range(100)]
    steps = [(scene.act, "".join(row.name[-1] for row, _ in scene.rows[:6]), scene.lit[0].rank) for scene in scenes]
    assert list(dict.fromkeys(steps)) == [
        ("uncovered", "ABCDEF", 6),
        ("uncovered", "ABCDFE", 5),
        ("uncovered", "ABCFDE", 4),
        ("placed", "ABFCDE", 3),
        ("next", "ABFCDE", 1),
    ]
    assert all([row.rank for row, _ in scene.rows] == list(range(1, 13)) for scene in scenes)


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_long_names_and_every_winner_are_shown_whole(watch, blocking, size):
    board = tied_quiz(blocking.board("quiz"), winners=10)
    async with watch("quiz", size=size, projector=True) as viewer:
        await viewer.sees("Time is up, frozen, 23 waiting", "1 2 3 4 5 6 7 Total")
        seen, pages = "", viewer.app.board.panes.projector.pages
        for page in range(1, pages + 1):
            await viewer.sees(f"page {page} of {pages}" * (pages > 1))
            seen += " ".join(re.sub(r"[\d?]", "", viewer.text()).split())
            await viewer.press("down")
        assert [team for team in TEAMS if team not in seen] == []
        board.unfreeze()
        await viewer.sees("share first place with 100 ★")
        finale = viewer.text().partition("share first")[0]
        assert {team for team in TEAMS if team in finale} == set(TEAMS[-10:])


async def test_where_there_is_no_room_names_still_differ_and_the_news_is_whole(watch, blocking, monkeypatch):
    for name in ("PAUSE_SECONDS", "REST_SECONDS"):
        monkeypatch.setattr(f"dashboard.live.reveal.{name}", 0)
    board = blocking.board("wc:Group A", rules={"title": "The World Cup of the Tuesday Quizzers"})
    board.submit_many({f"{TEAMS[2]} {end}": 5 for end in ("Owls", "Bats")})
    board.freeze()
    board.submit(f"{TEAMS[2]} Bats", 1000)
    async with watch("wc:Group A", size=(44, 14), projector=True) as viewer:
        await viewer.sees("Group A", "Owls", "Bats", "1 waiting")
        board.reveal()
        await viewer.sees("is first with 1,005")
        assert "Bats" in viewer.text().partition("is first")[0]


@pytest.mark.parametrize("edit", [None, {}])
async def test_it_goes_to_a_reveal_and_stays(watch, quiz, blocking, monkeypatch, edit):
    monkeypatch.setattr("dashboard.terminal.screens.main.screen.PAGE_SECONDS", 1000)
    monkeypatch.setattr("dashboard.live.reveal.PAUSE_SECONDS", 0)
    monkeypatch.setattr("dashboard.live.reveal.REST_SECONDS", 0)
    blocking.board("other").submit("solo", 1)
    quiz.freeze()
    quiz.submit_many([("Team F", 10, None, "R3"), ("Team A", 1, None, "R3")])
    async with watch("quiz", "other", size=(80, 24), projector=True, edit=edit) as viewer:
        screen = viewer.app.board
        await viewer.sees("2 waiting")
        screen.tour.turn()
        # Space reveals on the board that is on screen, so that one stays frozen.
        assert screen.tabs.current == ("other" if edit is None else "quiz")
        await viewer.press("2")
        await viewer.sees("solo")
        quiz.reveal()
        await viewer.sees("Next: Team A")
        screen.tour.turn()
        assert screen.tabs.current == "quiz"


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.integers(1, 400), st.integers(1, 300), st.integers(2, 80), st.integers(30, 120), st.booleans())
def test_the_grid_fits_and_has_pages_only_when_it_must(players, width, height, least, has_headings):
    grid = projector_grid.choose(players, width, height, least, least, has_headings=has_headings)
    assert (grid.down - 1) * grid.pitch + (3 if grid.is_large else 1 + has_headings) <= height
    assert grid.across == 1 or grid.across * (least + projector_grid.GUTTER) - projector_grid.GUTTER <= width
    assert grid.capacity >= players or (grid.pitch, grid.down) == (1, height - has_headings)
