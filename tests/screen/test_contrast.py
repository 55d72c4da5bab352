"""Everything on every screen can be read, in both themes."""

import pytest
from textual.command import CommandList
from textual.widgets import Input

from dashboard.terminal import themes
from tests.screen.colours import rendered_lines

BORDERS_AND_BARS = set(" ─│╭╮╰╯━╸")


@pytest.fixture(autouse=True, params=[themes.DARK, themes.LIGHT], ids=["dark", "light"])
def theme(request, private_environment):
    themes.remember(request.param.name)
    return request.param


def least_contrast(widget, text):
    """WCAG's ratio for large text, or less for what is faint on purpose."""
    if isinstance(widget, CommandList) and set(text) == {"▁"}:
        return 1.0  # Textual draws the palette's lower edge as a shadow.
    if set(text) <= BORDERS_AND_BARS:
        return 1.5
    shows_placeholder = isinstance(widget, Input) and not widget.value
    return 2.5 if shows_placeholder else 3.0


async def assert_readable(viewer, *texts):
    """Wait until the texts are rendered, then check the contrast of everything on that screen."""
    runs = []

    def rendered():
        widgets = viewer.app.screen.query("Pane, Input, Toast, SeasonNotice, CommandList")
        runs[:] = [(widget, *run) for widget in widgets for line in rendered_lines([widget]) for run in line]
        screen = " ".join("".join(text for _, text, _ in runs).split())
        return all(text in screen for text in texts)

    await viewer.until(rendered)
    unreadable = [
        f"{text!r} in {widget}: {look}, contrast {look.contrast:.2f}"
        for widget, text, look in runs
        if look.foreground and look.contrast < least_contrast(widget, text)
    ]
    assert not unreadable


async def test_a_game_in_play(watch, arena, theme, monkeypatch):
    monkeypatch.setattr("dashboard.live.movement.MOVE_SECONDS", 3600)
    monkeypatch.setattr("dashboard.live.movement.HIGHLIGHT_SECONDS", 3600)
    async with watch("arena/silver", "arena", player="silver1") as viewer:
        assert viewer.app.theme == theme.name
        await assert_readable(viewer, "● live", "↑ 1 silver3", "↓ 4 silver0", "Around silver1", "ends in")
        arena.submit("silver0", 100)
        await assert_readable(viewer, "▲3 silver0 120", "▼1", "silver0 takes the lead")
        for rank in range(1, 5):
            await viewer.press(":", str(rank), "enter")
            await viewer.until(lambda rank=rank: viewer.app.board.panes.table.cursor == rank)
            await assert_readable(viewer, "Top 4 of 4")
        await viewer.press("p")
        await assert_readable(viewer, "paused")


@pytest.mark.parametrize("size", [(120, 36), (40, 12)], ids=["large", "small"])
async def test_the_table_and_the_projector_as_time_runs_out(watch, hundred, raw, size, monkeypatch):
    monkeypatch.setattr("dashboard.terminal.widgets.countdown.is_urgent", lambda _: True)
    raw.expire("scores", 7200)
    async with watch("scores", size=size, player="p2") as viewer:
        await assert_readable(viewer, "p1 990", "Around p2", "ending soon" if size[0] > 80 else "● live")
        await viewer.press("f")
        await assert_readable(viewer, "back to the table", "p5")


async def test_dialogs(watch, hundred, arena):
    async with watch("scores", notifications=True) as viewer:
        await viewer.sees("p1 990")
        for keys, texts in [
            (["?"], ["Keys", "Find a player"]),
            (["/"], ["Id or username", "Type part of"]),
            (["/", *"p9"], ["› p9", "11 found"]),
            (["b"], ["arena 3 leagues 12", "scores 100"]),
            ([":", *"42"], ["Go to rank", "42"]),
            (["ctrl+p", *"light or"], ["Light or dark theme"]),
        ]:
            await viewer.press(*keys)
            await assert_readable(viewer, *texts)
            await viewer.press("escape")
            await viewer.sees("p1 990")
        viewer.app.notify("Copied the row", timeout=3600)
        await assert_readable(viewer, "Copied the row")
        viewer.app.clear_notifications()
        viewer.app.screen.panes.season_notice.show("[b]ana wins")
        await assert_readable(viewer, "The season is over", "[b]ana wins")


async def test_notices_in_place_of_rows(watch, proxy, raw):
    async with watch("scores", at=proxy.url) as viewer:
        await viewer.press("A", "P", "T")
        await assert_readable(viewer, "Waiting for scores", "All quiet", "Nobody is picked", "No expiry")
        raw.set("scores", "text")
        await assert_readable(viewer, "cannot be shown", "✕ error")
        raw.delete("scores")
        proxy.target = None
        proxy.cut_all()
        await assert_readable(viewer, "reconnecting")
