"""The list of latest results."""

import pytest

from dashboard.live.latest_results import read_latest
from dashboard.live.names import Names
from leaderboard import AsyncServer, MatchRow, Row, Rules, scoring
from leaderboard.scoring import with_results

MATCHES = [MatchRow("Dev", 2, "Legal", 0), MatchRow("Sales", 1, "Dev", 1), MatchRow("Legal", 3, "Dev", 2)]


@pytest.fixture
async def latest(url):
    async with AsyncServer(url) as server:

        async def read(name, player=None):
            board = server.board(name)
            return await read_latest(board, await board.snapshot(), player, Names(server))

        yield read


@pytest.mark.parametrize("is_finished", [False, True], ids=["history", "finished table"])
async def test_a_league_lists_its_matches_and_a_teams_form(watch, blocking, is_finished):
    board = blocking.board("cup")
    if is_finished:
        board.publish(with_results(scoring.table(MATCHES, Rules(matches=(3, 1, 0))), MATCHES))
    else:
        board.create(matches=(3, 1, 0), history="all")
        board.submit_many(MATCHES)
    async with watch("cup") as viewer:
        await viewer.sees("v results")
        await viewer.press("v")
        await viewer.sees("LW Legal 3–2 Dev WDL", "D Sales 1–1 Dev WD", pane="chart")
        await viewer.press("enter")
        await viewer.sees("Results of Dev · form W D L", "lost 2–3 v Legal", "drew 1–1 v Sales", pane="chart")


async def test_undone_held_and_banned_results_are_left_out(latest, blocking):
    board = blocking.board("cup")
    board.create(matches=(3, 1, 0), history="all")
    board.submit_many(MATCHES)
    board.submit_match("Dev", 9, "Sales", 0)
    board.void(board.last_write()[0])
    board.ban("Legal")
    board.freeze()
    board.submit_match("Dev", 7, "Sales", 0)
    assert [(each.home.name, each.home.goals) for each in (await latest("cup")).matches] == [("Sales", 1)]
    assert (await latest("cup")).matches[0].away.form == "WD"
    assert (await latest("cup", "Dev")).matches[0].home.form == "WDL"


@pytest.mark.parametrize("player", [None, "ana"])
async def test_each_change_of_rating_is_the_one_that_the_game_made(latest, blocking, monkeypatch, player):
    monkeypatch.setattr("dashboard.live.latest_results._MOST_SUBMISSIONS", 4)
    board, changes = blocking.board("ladder"), []
    board.create(scoring="elo:start=1200", history="all")
    for home, away in [("ana", "bo"), ("cy", "ana"), ("bo", "cy")] * 3 + [("ana", "new"), ("bo", "cy")]:
        before = {name: board.get_score(name) or 1200 for name in (home, away)}
        board.submit_match(home, 1, away, 0)
        changes.append({name: pytest.approx(board.get_score(name) - rating) for name, rating in before.items()})
    found = (await latest("ladder", player)).matches
    if player:
        assert [each.home.change for each in found] == [each["ana"] for each in changes[::-1] if "ana" in each][:4]
    else:
        assert [{side.name: side.change for side in (each.home, each.away)} for each in found] == changes[:-3:-1]


async def test_rankings_and_guilds_list_single_scores(watch, blocking):
    ranked, guilds = blocking.board("ranked"), blocking.board("guilds")
    ranked.create(scoring="openskill", history="all")
    ranked.submit_ranking([["ana"], ["bo"]])
    guilds.create(members="all", history="all")
    guilds.submit("owls", 30, member="m1", profile={"username": "[b]Ana"})
    guilds.submit("owls", 12.5, member="m2")
    gain = f"{ranked.get_score('ana'):.2f}"
    async with watch("ranked", "guilds") as viewer:
        await viewer.press("v")
        await viewer.sees(f"ana place 1 → {gain} +{gain}", "bo place 2", pane="chart")
        await viewer.press("2", "v")
        await viewer.sees("owls m2 +12.5 → 42.5", "owls [b]Ana +30", pane="chart")


async def test_it_has_pages_follows_the_board_and_says_when_there_is_no_history(watch, quiz, hundred):
    async with watch("quiz", "scores", size=(80, 24)) as viewer:
        await viewer.press("v")
        await viewer.sees("Team L R2 2 → 3", "page 1 of 3", pane="chart")
        await viewer.press(">", ">", ">")
        await viewer.sees("Team A R1 12", "page 3 of 3", pane="chart")
        await viewer.press("<", "<")
        quiz.submit("Team B", 40, round="R3")
        await viewer.sees("Team B R3 40 → 73", pane="chart")
        await viewer.press("2", "v")
        await viewer.sees("keeps no history", "ranktop create scores --history all")


@pytest.mark.parametrize("in_a_batch", [False, True])
async def test_an_undo_leaves_the_changes_that_games_made(latest, blocking, in_a_batch):
    board, games = (
        blocking.board("ladder"),
        [MatchRow("ana", 1, "bo", 0), MatchRow("ana", 3, "cy", 0), MatchRow("ana", 1, "bo", 1)],
    )
    board.create(scoring="elo", history="all")
    board.submit_many(games) if in_a_batch else [board.submit_match(*game[:4]) for game in games]
    board.void(board.history("cy")[0])
    board.submit_match("ana", 1, "di", 0)
    changes = [(round(each.home.change, 2), round(each.away.change, 2)) for each in (await latest("ladder")).matches]
    assert changes == [(15.33, -15.33), (-2.16, 2.16), (16, -16)]


async def test_a_correction_keeps_its_place_in_the_form(latest, blocking):
    board = blocking.board("cup")
    board.create(matches=(3, 1, 0), rounds="all", mode="set", history="all")
    for scored, away, conceded, round in ((2, "B", 0, "1"), (1, "C", 1, "2"), (0, "B", 2, "1")):
        board.submit_match("A", scored, away, conceded, round=round)
    assert (await latest("cup", "A")).matches[0].home.form == "LD"


async def test_a_dated_file_gives_the_form_in_the_order_of_its_dates(latest, ranktop, tmp_path):
    rows = "2026-09-20,Sales,2,1,Dev", "2026-09-01,Dev,1,0,Legal", "2026-09-08,Dev,0,0,Sales"
    (path := tmp_path / "cup.csv").write_text("\n".join(("Date,Home,Home goals,Away goals,Away", *rows)))
    ranktop("import", "cup", path, "--history", "all")
    assert (await latest("cup", "Dev")).matches[0].home.form == "WDL"


@pytest.mark.parametrize(
    "rows",
    [("Date", "20 Dec", "27 Dec", "3 Jan"), ("Round,Date", "R1,2026-09-08", "R2,2026-09-09", "R3,2026-09-01")],
    ids=["no years", "rounds"],
)
async def test_other_dated_files_stay_as_listed(latest, ranktop, tmp_path, rows):
    results = "Home,Home goals,Away goals,Away", "A,1,0,B", "A,0,0,C", "A,0,1,D"
    (path := tmp_path / "cup.csv").write_text("\n".join(map(",".join, zip(rows, results, strict=True))))
    ranktop("import", "cup", path, "--history", "all", *["--round", "Round"] * ("Round" in rows[0]))
    assert (await latest("cup", "A")).matches[0].home.form == "WDL"


@pytest.mark.parametrize(
    ("rows", "form"),
    [
        (("R3,2026-09-15,A,0,1,D", "R2,2026-09-08,A,0,0,C", "R1,2026-09-01,A,1,0,B"), "WDL"),
        (("R1,2026-09-01,C,0,0,D", "R1,2026-09-30,A,1,0,B", "R2,2026-09-08,A,0,0,C"), "DW"),
    ],
    ids=["newest first", "postponed"],
)
async def test_matches_with_rounds_go_by_dates_that_agree_with_them(latest, ranktop, tmp_path, rows, form):
    (path := tmp_path / "cup.csv").write_text("\n".join(("Round,Date,Home,Home goals,Away goals,Away", *rows)))
    ranktop("import", "cup", path, "--history", "all", "--round", "Round")
    assert (await latest("cup", "A")).matches[0].home.form == form


async def test_a_banned_member_and_half_of_a_revealed_match_are_left_out(latest, blocking):
    guilds, cup = blocking.board("guilds"), blocking.board("cup")
    guilds.create(members="all", history="all")
    guilds.submit_many([Row("owls", 5, member="ana"), Row("owls", 9999, member="cheat")])
    blocking.ban("cheat", boards="guilds")
    assert [each.member for each in (await latest("guilds")).scores] == ["ana"]
    cup.create(matches=(3, 1, 0), history="all")
    cup.submit_match("a", 1, "b", 1)
    cup.freeze()
    cup.submit_match("a", 7, "b", 0)
    cup.reveal("a")
    assert [each.home.goals for each in (await latest("cup", "a")).matches] == [1]
