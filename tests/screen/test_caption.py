"""The line that says how the board is scored."""

CAPTION = "3 points for a [b]win\x1b, 1 for a draw; ties go to head-to-head, then goal difference, then goals scored"


async def test_it_stays_with_its_board_in_both_views(watch, quiz, league):
    league.create(caption=CAPTION)
    async with watch("league", "quiz", size=(80, 24)) as viewer:
        for _ in range(2):
            await viewer.sees("3 points for a [b]win␛, 1 for a draw", "then goals scored", "Legal")
            await viewer.press("f")
        await viewer.press("2")
        await viewer.sees("Team L")
        assert "for a draw" not in viewer.text()
        assert not viewer.app.board.panes.caption.display
