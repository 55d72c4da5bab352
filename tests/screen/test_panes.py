"""Which panes take room, and which hints are given."""

import re
from dataclasses import replace

from dashboard.terminal.widgets.pane import Pane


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


async def test_a_change_is_sent_as_far_as_it_reaches_and_no_further(watch, raw, monkeypatch):
    raw.zadd("scores", {"伊藤 健司": 900, "b": 500, "c": 0})
    async with watch("scores") as viewer:
        await viewer.sees("c 0")
        table, sent = viewer.app.board.panes.table, []
        monkeypatch.setattr(Pane, "refresh", lambda _, *regions, **__: sent.extend(regions))
        for change in ({"b": 501}, {"伊藤 健司": 1, "c": 950}):
            before = [table.render_line(y) for y in range(6)]
            sent.clear()
            rows = tuple(row._replace(score=float(change.get(row.player, row.score))) for row in table.frame.rows)
            table.frame = replace(table.frame, rows=rows)
            table.draw()
            widths = {region.y: region.width for region in sent}
            for y, old in enumerate(before):
                start = widths.get(y, 0)
                assert table.render_line(y).crop(start).text == old.crop(start).text
            assert max(widths.values()) < (100 if len(change) == 1 else 121)
