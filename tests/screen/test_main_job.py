async def test_the_table_follows_the_library_and_other_programs(watch, hundred, blocking, raw):
    async with watch("scores") as viewer:
        await viewer.sees("Top 31 of 100", "1 p1 990", "2 p2 980 -10", "● live")
        blocking.board("scores").update_score("p5", 1000)
        await viewer.sees("1 ▲4 p5 1,950", "2 ▼1 p1 990", "p5 takes the lead")
        raw.zincrby("scores", 5000, "p2")
        await viewer.sees("p2 5,980", "p2 takes the lead")


async def test_the_pick_follows_the_player(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        await viewer.press("j", "down", "j", "k", "enter")
        await viewer.sees("Around p3 · #3 · top 3%", "to pass #2: more than 10")
        raw.zadd("scores", {"p3": 495})
        await viewer.sees("Around p3 · #50", "49 p50 500 +5 │ │ ▸ 50 p3 495 │ │ 51 p51 490 -5")
        raw.zrem("scores", "p3")
        await viewer.sees("Not on this board")


async def test_the_countdown_follows_the_servers_ttl(watch, hundred, raw):
    async with watch("scores", size=(100, 16)) as viewer:
        await viewer.sees("p1 990")
        raw.expire("scores", 7259)
        await viewer.sees("Expires in", "2:00:")
        raw.pexpire("scores", 1500)
        await viewer.sees("ending soon")
        await viewer.sees("Time is up")


async def test_tab_and_digits_pick_a_league(watch, arena):
    async with watch("arena") as viewer:
        await viewer.sees("1 Gold 2 Silver 3 Bronze 4 Hall of fame", "1 gold3 33", "Season 1 ends in")
        await viewer.press("tab")
        await viewer.sees("↑ 1 silver3 23", "↓ 4 silver0 20")
        await viewer.press("4")
        await viewer.sees("Top 12 of 12", "1 gold3 33", "12 bronze0 10")
        await viewer.press("shift+tab")
        await viewer.sees("Top 4 of 4", "1 bronze3 13")


async def test_help_opens_and_q_quits(watch, hundred):
    async with watch("scores") as viewer:
        await viewer.press("?")
        await viewer.sees("Find a player", "Quit")
        await viewer.press("escape")
        await viewer.sees("p1 990")
        await viewer.press("q")
        await viewer.until(lambda: viewer.app.return_code == 0)
