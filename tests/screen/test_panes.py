"""Which panes take room, and which hints are given."""

import re

import pytest

from dashboard.terminal import keymap


def panes(viewer):
    return list(viewer.app.board.panes.side.heights)


async def test_a_pane_takes_room_only_once_it_has_something_to_say(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        assert viewer.app.board.panes.table.size.width == 120
        raw.expire("scores", 7259)
        await viewer.sees("Expires in 2:00:", pane="top_bar")
        assert panes(viewer) == []
        await viewer.press("enter")
        await viewer.until(lambda: panes(viewer) == ["countdown", "around"])
        raw.zincrby("scores", 5, "p9")
        await viewer.until(lambda: panes(viewer) == ["countdown", "around", "activity"])


async def test_keys_hide_and_show_each_pane(watch, arena):
    async with watch("arena", player="gold1") as viewer:
        await viewer.sees("Around gold1")
        for key, shown in (("A", "countdown around activity"), ("T", "around activity"), ("P", "activity"), ("A", "")):
            await viewer.press(key)
            assert panes(viewer) == shown.split()
        await viewer.until(lambda: viewer.app.board.panes.table.size.width == 120)
        assert "ends in" not in viewer.text()
        await viewer.press("P")
        await viewer.sees("Around gold1")


async def test_hints_and_help_name_only_what_is_there(watch, hundred, league, arena):
    for boards, word in ((["scores"], None), (["scores", "league"], "tab next board"), (["arena"], "tab league")):
        async with watch(*boards, size=(160, 40)) as viewer:
            await viewer.sees("Top ", word or "")
            hints = viewer.text("hints")
            await viewer.press("?")
            await viewer.sees("Find a player")
            assert bool(re.search("league|season", hints + viewer.text())) == (boards == ["arena"])
            assert ("Next tab" in viewer.text()) == bool(word)


@pytest.mark.parametrize("groups", [keymap.BOARD, keymap.OVERVIEW], ids=["board", "overview"])
def test_no_line_of_the_help_runs_into_the_next_column(groups):
    assert [key for keys in groups.values() for key in keys if len(key.label) > 8 or len(key.description) > 27] == []


async def test_the_help_gives_each_key_one_meaning(watch, quiz):
    async with watch("quiz", size=(80, 60), edit={}) as viewer:
        await viewer.sees("Team A")
        await viewer.press("?")
        await viewer.sees("0–9 - Type the row's score", " _ Show fewer rows")
        assert "- _" not in viewer.text()
