import pytest
from textual import events

from dashboard.live.lookup import PlayerSearch
from leaderboard import AsyncServer
from tests.support.servers import turn_season


async def test_scrolling_the_whole_board(watch, hundred):
    async with watch("scores") as viewer:
        await viewer.sees("Top 31 of 100")
        for keys, title, row in [
            (["pagedown"], "32–62", "› 32 p32"),
            (["G"], "70–100", "› 100 p100"),
            (["pageup"], "39–69", "› 69 p69"),
            ([":", "5", "0", "enter"], "35–65", "› 50 p50"),
            (["g"], "Top 31", "› 1 p1"),
            (["minus", "minus", "plus"], "Top 30", "› 1 p1"),
        ]:
            await viewer.press(*keys)
            await viewer.sees(f"{title} of 100", row)
        viewer.app.board.panes.table.post_message(events.MouseScrollDown(None, 5, 5, 0, 1, 0, False, False, False))
        await viewer.sees("4–33 of 100")


async def test_top_sets_the_number_of_rows(watch, hundred):
    async with watch("scores", top=3) as viewer:
        await viewer.sees("Top 3 of 100")
        assert "p4" not in viewer.text()


async def test_the_cursor_stays_with_its_player(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        await viewer.press("j")
        raw.zadd("scores", {"p2": 905})
        await viewer.sees("› 9 ▼7 p2")
        await viewer.press("y")
        assert viewer.app.clipboard == "9\tp2\t905"


async def test_a_click_picks(watch, hundred):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        await viewer.pilot.click("Standings", offset=(20, 5))
        await viewer.sees("Around p4")
        await viewer.press("escape")
        await viewer.until(lambda: "Around" not in viewer.text())


async def test_find_by_id_and_by_username(watch, hundred, blocking):
    blocking.board("scores").set_profile("p77", {"username": "Zoë Quinn", "avatar": "🦊", "club": "Reds"})
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        await viewer.press("/", *"p9", "enter")
        await viewer.sees("Around p9 ·")
        await viewer.press("/", *"QUI")
        await viewer.sees("Zoë Quinn p77", "1 found")
        await viewer.press("enter")
        await viewer.sees("62–92 of 100", "▸ 77 🦊 Zoë Quinn", "id p77 · club Reds")
        blocking.board("scores").set_profile("p77", {"username": "Zed"})
        await viewer.sees("Around Zed")


async def test_an_applications_other_fields_stay_off_the_screen(watch, blocking, raw):
    blocking.board("scores").create(profiles="user:")
    blocking.board("scores").submit("a", 1, profile={"username": "Ana", "password": "hunter2"})
    async with watch("scores", player="a") as viewer:
        await viewer.sees("Around Ana", "id a")
        assert "hunter2" not in viewer.text()
    raw.delete("user:a")


async def test_the_pick_is_followed_to_another_league(watch, arena):
    async with watch("arena", player="bronze1") as viewer:
        await viewer.sees("Plays in Bronze")
        await viewer.press("c")
        await viewer.sees("Around bronze1 · #3")
        await viewer.press("/", *"silver2", "enter")
        await viewer.sees("Around silver2 · #2", "1 silver3 23")


async def test_seasons_turn_and_can_be_stepped_through(clock, watch, blocking):
    game = blocking.game("arena")
    game.create(leagues=["low", "high"], every="1h", promote=1)
    async with watch("arena/low") as viewer:
        await viewer.sees("No scores yet")
        clock.advance(hours=1)
        await viewer.sees(f"Season {game.seasons()[0].label} ends")
        label = game.submit("ana", 5).season
        await viewer.sees("1 ana 5")
        clock.advance(hours=1)
        await viewer.sees(f"ana wins season {label}", "ana goes up to High")
        await viewer.press("[")
        await viewer.sees(f"season {label}, final", "1 ana 5", "Kept for good")
        await viewer.press("]")
        await viewer.sees("No scores yet", "ends in")


async def test_the_result_of_a_season_goes_away(clock, watch, blocking, monkeypatch):
    blocking.board("hourly", rules={"every": "1h"}).submit("ana", 5)
    async with watch("hourly") as viewer:
        await viewer.sees("1 ana 5")
        clock.advance(hours=1)
        await viewer.sees("The season is over", "with 5", pane="season_notice")
        monkeypatch.setattr("dashboard.terminal.widgets.season_notice.SECONDS", 0.01)
        viewer.app.screen.panes.season_notice.show("bo wins")
        await viewer.until(lambda: not viewer.text("season_notice"))


async def test_with_no_name_it_waits_for_the_only_board(watch, raw):
    async with watch() as viewer:
        await viewer.sees("no boards yet")
        raw.zadd("late", {"ana": 1})
        await viewer.sees("late", "1 ana 1")


async def test_boards_that_do_not_exist_yet_are_waited_for(watch, hundred, blocking):
    async with watch("later", "scores") as viewer:
        await viewer.sees("Waiting for later", "1 later 2 scores")
        blocking.game("later").create(leagues=["only"])
        blocking.game("later").submit("ana", 3)
        await viewer.sees("1 later/only 2 later/hall 3 scores", "1 ana 3")


async def test_pause_holds_the_screen_and_says_so(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        await viewer.press("p")
        await viewer.sees("paused")
        raw.zadd("scores", {"p1": 5000})
        await viewer.sees("paused · 1s old")
        assert "5,000" not in viewer.text()
        await viewer.press("p")
        await viewer.sees("● live", "5,000")


async def test_the_projector_cycles_through_the_leagues(watch, arena, monkeypatch):
    monkeypatch.setattr("dashboard.terminal.screens.main.screen.PAGE_SECONDS", 1)
    async with watch("arena", projector=True) as viewer:
        await viewer.sees("arena · Silver", "silver3")
        await viewer.sees("arena · Hall of fame")
        await viewer.press("f")
        await viewer.sees("Top 12 of 12")


async def test_the_theme_is_remembered_and_the_palette_runs_commands(watch, hundred):
    async with watch("scores") as viewer:
        await viewer.press("ctrl+p", *"light or")
        await viewer.until(lambda: [each.option_count for each in viewer.app.screen.query("CommandList")] == [1])
        await viewer.press("enter")
        await viewer.until(lambda: viewer.app.theme == "ranktop-light")
    async with watch("scores") as viewer:
        assert viewer.app.theme == "ranktop-light"


@pytest.mark.parametrize("name", ["scores", "arena", "missing"])
async def test_watching_writes_nothing(watch, hundred, arena, raw, name):
    changes = raw.info("persistence")["rdb_changes_since_last_save"]
    async with watch(name, player="p1") as viewer:
        await viewer.sees("● live")
        await viewer.press("j", "enter", "tab", "[", "/", "p", "enter", "escape", "b", "escape", "f")
    assert raw.info("persistence")["rdb_changes_since_last_save"] == changes


async def test_a_game_that_comes_back_as_a_plain_board(watch, arena, blocking):
    async with watch("arena") as viewer:
        await viewer.sees("1 Gold", "gold3")
        arena.delete()
        blocking.board("arena").submit("ana", 3)
        await viewer.sees("1 ana 3")


async def test_a_past_season_without_a_ttl_says_how_long_it_is_kept(watch, blocking, raw):
    board = blocking.board("scores")
    board.create(every="1h", keep=2)
    board.submit("ana", 1)
    turn_season(raw, "scores")
    raw.persist("{scores}:1")
    async with watch("scores") as viewer:
        await viewer.sees("Season 2 ends in")
        await viewer.press("[")
        await viewer.sees("1 ana 1", "Kept for another 1:59:")


async def test_a_past_season_shows_the_moves_that_happened(watch, arena, raw):
    turn_season(raw, "arena")
    arena.ban("silver3")
    async with watch("arena/silver") as viewer:
        await viewer.sees("Season 2 ends in")
        await viewer.press("[")
        await viewer.sees("silver2", "↓ 1 went down")
        assert ("went up" in viewer.text(), viewer.text().count("↑") - viewer.text().count("↑↓")) == (False, 0)


async def test_an_expiry_is_announced_only_if_it_changes_the_countdown(watch, arena, raw):
    async with watch("arena") as viewer:
        await viewer.press("T")
        await viewer.sees("no TTL")
        await viewer.until(raw.pubsub_channels)
        arena.set_expiry(7259)
        arena.ban("gold0")
        await viewer.sees("scores kept 2:00:", "gold0 was banned")
        assert "expiry changed" not in viewer.text()
        arena.set_expiry(60)
        await viewer.sees("The expiry changed", "Expires in")


def test_outside_a_terminal_the_picked_player_is_printed_too(ranktop, hundred):
    for player, printed in (("p72", ["p1", "p2", "p72"]), ("p2", ["p1", "p2"]), ("nobody", ["p1", "p2"])):
        lines = ranktop("watch", "scores", "--top", 2, "--player", player).stdout.splitlines()
        assert [line.split()[1] for line in lines[1:]] == printed


def test_outside_a_terminal_the_projector_is_not_dropped_in_silence(ranktop, hundred):
    assert "--projector has no effect" in ranktop("watch", "scores", "--projector").stderr


async def test_a_season_with_more_winners_than_can_be_named(watch, blocking, raw):
    board = blocking.board("scores")
    board.create(every="1h")
    board.submit_many((f"p{n}", 10) for n in range(7))
    async with watch("scores") as viewer:
        await viewer.sees("Top 7 of 7")
        turn_season(raw, "scores")
        await viewer.sees("and others win season 1", pane="season_notice")


async def test_a_search_ignores_accents(watch, hundred, blocking):
    blocking.board("scores").set_profiles({"p77": {"username": "Zoë Quinn"}, "p78": {"username": "Zoe Ames"}})
    async with watch("scores", size=(60, 16)) as viewer:
        await viewer.sees("p1 990")
        await viewer.press("/", *"ZOE")
        await viewer.sees("Zoë Quinn p77", "Zoe Ames p78", "2 found")
        await viewer.press("escape", "p")
        await viewer.sees("paused")
        await viewer.press("/", *"zoë")
        await viewer.sees("Zoë Quinn p77", "Zoe Ames p78", "2 found")


@pytest.mark.parametrize("most_listed", [100, 99])
async def test_a_search_asks_redis_for_what_it_has_not_read(url, hundred, blocking, monkeypatch, most_listed):
    monkeypatch.setattr("dashboard.live.lookup.MOST_LISTED", most_listed)
    blocking.board("scores").set_profile("p77", {"username": "Zoë"})
    async with AsyncServer(url) as server:
        search = PlayerSearch(server, server.board("scores"))
        await search.prepare()
        blocking.board("scores").submit("newcomer", 1)
        found = [[match.player async for match in search.matches(text)] for text in ("zoë", "zoe", "newc")]
    assert found == [["p77"], ["p77"], ["newcomer"]]


async def test_a_click_on_a_match_picks_that_player(watch, hundred):
    async with watch("scores") as viewer:
        await viewer.sees("1 p1 990")
        await viewer.press("/", *"p7")
        await viewer.sees("11 found")
        await viewer.pilot.click("MatchList", offset=(5, 2))
        await viewer.sees("Around p70")
