async def test_matches_on_a_rated_board(watch, blocking):
    ladder = blocking.board("ladder", rules={"scoring": "elo", "history": "all"})
    ladder.submit_match("ana", 1, "bo", 0)
    async with watch("ladder", edit={}) as viewer:
        await viewer.sees("ana:")
        await viewer.type("2-1 bo\n")
        await viewer.sees("Entered ana 2–1 bo")
        await viewer.type("mbo 1-0 ana\n")
        await viewer.sees("Entered bo 1–0 ana")
        await viewer.type("uu")
        await viewer.until(lambda: ladder.get_top() == [("ana", 1516), ("bo", 1484)])
        await viewer.type("7\n")
        await viewer.sees("nly a match changes a rating")
