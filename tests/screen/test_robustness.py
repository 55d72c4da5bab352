import pytest
from rich.cells import cell_len

from dashboard.terminal.app import Dashboard
from leaderboard import AsyncServer
from tests.support.terminal import Terminal

NAMES = [
    "[/]",
    "[red]bob",
    ":smile:",
    "\x1b[2Jesc",
    "new\nline",
    "漢字" * 40,
    "👨‍👩‍👧 ❤️",
    "\u202eevil",
    b"\xff",
    "",
    "é\u0301",
]


async def test_names_are_text(watch, raw):
    raw.zadd("[/]", {name: 7770 + n for n, name in enumerate(NAMES)})
    raw.hset("ranktop:profile::smile:", mapping={"avatar": "\x1b", "[/]": "\x1b[0m"})
    async with watch("[/]", player=":smile:") as viewer:
        await viewer.sees("[/]", "[red]bob", ":smile:", "␛[2Jesc", "new␊line", "漢字", "�evil", "\\xff")
        rows = [line for line in viewer.lines("table") if "7,7" in line]
        assert len(rows) == len(NAMES)
        assert len({cell_len(line[: line.index("7,7")]) for line in rows}) == 1
        await viewer.press("G", "y", "enter", "/", "[")
        await viewer.sees("3 found")
        assert not set(viewer.text()) & set("\x1b\u202e\u200d")
        await viewer.press("escape", "f")
        await viewer.sees("back to the table")


@pytest.mark.parametrize("size", [(40, 12), (60, 30), (80, 12), (80, 24), (250, 70)])
async def test_no_size_clips_a_score(watch, raw, size):
    raw.zadd("scores", {"a" * 90: 2**53, "b": float("inf"), "c": -(2**53), "d": 0.1 + 0.2, "e": float("-inf")})
    async with watch("scores", size=size, player="c") as viewer:
        for _ in ("table", "projector"):
            await viewer.sees("9,007,199,254,740,992", "∞")
            assert all(cell_len(line) <= size[0] for line in viewer.lines())
            if not viewer.app.board.panes.projecting:
                await viewer.sees("-9,007,199,254,740,992", pane="around")
            await viewer.press("f")
            if size[0] > 200:
                break


@pytest.mark.parametrize("fault", ["silence", "cut"])
async def test_it_says_when_it_is_stale_and_recovers(watch, hundred, proxy, raw, fault):
    async with watch("scores", at=proxy.url) as viewer:
        await viewer.sees("● live", "p1 990")
        target, proxy.silent = proxy.target, fault == "silence"
        if fault == "cut":
            proxy.target = None
            proxy.cut_all()
        await viewer.sees("reconnecting", "s old", "p1 990")
        await viewer.press("j")
        await viewer.sees("› 2 p2")
        raw.zadd("scores", {"p1": 5000})
        proxy.target, proxy.silent = target, False
        await viewer.sees("● live", "5,000")


async def test_a_board_that_is_retyped_or_deleted(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        raw.set("scores", "text")
        await viewer.sees("another type", "error")
        raw.delete("scores")
        await viewer.sees("Waiting for scores", "● live")


async def test_a_crash_report_has_no_password(url, hundred, monkeypatch, capsys):
    async def crash(*_, password="hunter" + "2", **__):
        raise RuntimeError("boom")

    monkeypatch.setattr("leaderboard.transport.aio_pool.AsyncPool.exchange", crash)
    app = Dashboard(AsyncServer(url.replace("//", "//:hunter2@")), ["scores"])
    await app.run_async(headless=True)
    report = capsys.readouterr().err
    assert (app.return_code, "boom" in report, "hunter2" in report) == (1, True, False)


def test_no_color_leaves_signs_for_every_meaning(ranktop, arena):
    with Terminal("watch", "arena", "--player", "gold1", env={"NO_COLOR": "1", "COLORTERM": "truecolor"}) as terminal:
        terminal.shows("›", "▸", "↓")
        colours = {colour for line in terminal.screen.buffer.values() for cell in line.values() for colour in cell[1:3]}
        assert all(colour == "default" or colour[:2] == colour[2:4] == colour[4:] for colour in colours)


def test_keys_that_arrive_at_once_are_taken_in_order(ranktop, hundred):
    with Terminal("watch", "scores") as terminal:
        terminal.shows("Top ")
        for keys, sign in (("jjj\r", "Around p4 "), ("/p72\r", "Around p72 "), (":12\r", "Top 31 of")):
            terminal.press(keys)
            assert "paused" not in terminal.shows(sign, "● live")
