"""What a spectator does on a phone."""

import re

from playwright.sync_api import expect

from leaderboard import MatchRow
from ranktop.handouts import pages
from ranktop.standings_output import TextColumn
from tests.web.test_page import fits, link, names

SMALL = 320, 640
LONG = "Royal Tunbridge Wells Harriers and Athletic Club, the team of the over-fifties"


def cut_names(page):
    is_cut = "(name) => name.scrollWidth > name.clientWidth + 1 || name.scrollHeight > name.clientHeight + 3"
    return page.locator(".name, h2").evaluate_all(f"(all) => all.filter({is_cut}).map((name) => name.textContent)")


def test_every_page_of_a_board_writes_its_scores_in_one_form(web, b):
    b.submit_many({f"p{n}": 100 - n for n in range(60)} | {"p40": 3.84, "p41": 3.8})
    with web.stream(board="b", player="p30") as frames:
        frame = frames.until(lambda frame: "follow" in frame)
    assert frame["rows"][0]["text"] == "100.00"
    assert [(row["text"], row.get("gap")) for row in frame["follow"]["rows"]][:2] == [
        ("71.00", "+1.00"),
        ("70.00", None),
    ]
    assert web.get("search", board="b", q="p41")["texts"] == {"p41": "3.80"}


def test_the_card_writes_a_score_as_the_column_does(web, b):
    b.create(rounds="all")
    b.submit("ana", 59, round=1)
    b.submit("bo", 58.5, round=1)
    with web.stream(board="b") as frames:
        row = frames.until()["rows"][0]
    assert row["text"] == row["cells"][-1] == "59.0"


def test_a_search_of_a_large_board_reaches_the_other_tabs(serve, blocking, monkeypatch):
    monkeypatch.setattr("dashboard.web.finder.MOST_LISTED", 0)
    for name, player in {
        "men": "Søren",
        "all": "Anna Wałęsa",
        "women": "Anna Wałęsa",
        "private": "Walesa Anna",
    }.items():
        blocking.board(name).submit(player, 1)
    found = serve("men", "all", "women").get("search", board="men", q="walesa anna", everywhere=1)
    assert [(each["board"], each["rows"][0]["player"]) for each in found["elsewhere"]] == [("all", "Anna Wałęsa")]


def test_a_relative_finds_a_runner_on_another_tab_and_reads_every_name(visit, serve, blocking):
    blocking.board("men").submit_many({"Søren": 1})
    runners = {f"{LONG} {n}": 100 - n for n in range(60)} | {"José María García Fernández de la Vega": 59.5}
    blocking.board("women").submit_many(runners)
    page = visit(serve("men", "women"), size=SMALL)
    expect(names(page)).to_have_text(["Søren"])
    page.get_by_role("searchbox").fill("garcia jose")
    page.get_by_role("button", name="59.5 #42 women").click()
    expect(page.locator("#neighbours li")).to_have_count(2)
    assert (link(page)["board"], cut_names(page), fits(page)) == ("women", [], True)
    for _ in ("on another page", "on this page"):
        page.get_by_role("button", name="Show in the table").click()
        expect(page.locator("#table .lit")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.elementFromPoint(25, 10).closest('thead') !== null")

    page.get_by_role("button", name="Pause").click()
    page.get_by_text("The race").click()
    expect(page.locator("#legend li").first).to_contain_text(LONG)
    expect(page.locator("#status")).to_have_text("Paused")

    page.route("**/api/**", lambda _: None)
    page.get_by_role("link", name="men", exact=True).click()
    expect(page.locator("#notice")).to_have_text("Loading…")
    assert (names(page).count(), page.locator("#follow").is_visible(), page.locator("h1").inner_text()) == (
        0,
        False,
        "men",
    )


def test_a_league_has_its_usual_columns_its_results_and_word_of_a_new_name(visit, web, b):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many([MatchRow("Ash", 2, LONG, 1), MatchRow(LONG, 12, "Cedar", 0)])
    page = visit(web, "player=Ash", SMALL)
    headings = page.locator("thead :is(.value, .score)")
    expect(headings).to_have_text(["P", "W", "D", "L", "GD", "Pts"])
    expect(page.locator("#latest-results li")).to_have_text([f"{LONG} 12–0 Cedar", f"Ash 2–1 {LONG}"])
    expect(page.locator("#own-results li")).to_have_count(1)
    assert (cut_names(page), fits(page)) == ([], True)
    page.set_viewport_size({"width": 844, "height": 390})
    expect(headings).to_have_count(8)
    b.rename("Ash", "Alder")
    expect(page.locator("#follow-note")).to_have_text("Seems to have been renamed Alder.")
    expect(page.locator("#latest-results li").last).to_contain_text("Alder 2–1")
    page.get_by_role("button", name="Follow Alder").click()
    expect(page.locator("#follow-rank")).to_have_text("#2")


def test_a_promoted_player_is_in_the_new_league_by_name_and_an_old_season_is_gone(visit, serve, arena, clock):
    arena.create(keep=2)
    arena.set_profile("p8", {"username": "Zoë"})
    clock.advance(hours=2)
    web = serve("arena")
    page = visit(web, "player=p8")
    expect(page.locator("#follow-note")).to_contain_text(re.compile("^Promoted to High.*#1 of 3 in season 1"))
    assert page.locator("#follow-name, #leagues [aria-current]").all_inner_texts() == ["High", "Zoë"]
    assert "no such" not in page.locator("body").inner_text()
    clock.advance(hours=1)
    with web.stream(board="arena/low/1", season=1) as frames:
        assert frames.until()["notice"] == "Season 1 is no longer kept. This board keeps only the last 2 seasons."
    with web.stream(board="arena/low/1", season=2) as frames:
        assert frames.until()["notice"] == "Nobody scored."


def test_a_handout_keeps_its_score_on_the_screen(browser):
    texts = [TextColumn(name, ["Tunbridge"], is_numeric=False) for name in ("Name", "Club", "Sex", "Age", "Town")]
    table = pages.TextTable("", "", [TextColumn("Rank", ["1"]), *texts, TextColumn("Score", ["117"])], "")
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.set_content("\n".join(pages.as_html("Series", "", [table])))
        expect(page.locator("td.score")).to_be_in_viewport(ratio=0.9, timeout=2000)
