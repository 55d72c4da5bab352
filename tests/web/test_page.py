"""The three views in Chromium."""

import io
import re
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from leaderboard import Row
from tests.support.servers import free_port, until
from tests.support.terminal import Terminal
from tests.support.web import serving

DESKTOP, PROJECTOR = (1280, 900), (1920, 1080)
MARKUP = '<img src=x onerror="alert(1)"><b>&amp;'


def names(page):
    return page.locator("#table tbody .name")


def link(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def record_animations(page):
    page.evaluate(
        """() => {
            const animate = Element.prototype.animate;
            window.glides = [];
            Element.prototype.animate = function (frames, options) {
                const name = this.querySelector(".name").textContent;
                if (frames.transform) glides.push([name, parseInt(frames.transform[0].replace("translateY(", ""))]);
                return animate.call(this, frames, options);
            };
        }"""
    )


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_rows_glide_to_their_places_and_keep_the_focus(visit, web, b, motion):
    b.submit_many({"ana": 3, "bo": 2, "cy": 1})
    b.set_expiry(3600)
    page = visit(web, reduced_motion=motion)
    expect(names(page)).to_have_text(["ana", "bo", "cy"])
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"Expires in (1:00:00|59:\d\d)"))
    record_animations(page)
    page.get_by_role("button", name="cy", exact=True).focus()
    b.submit("cy", 1000)
    expect(names(page)).to_have_text(["cy", "ana", "bo"])
    expect(page.get_by_role("row").nth(1)).to_have_accessible_name(re.compile("1 ?, up 2 cy 1,001"))
    expect(page.get_by_role("button", name="cy", exact=True)).to_be_focused()
    came_from_below = {name: distance > 0 for name, distance in page.evaluate("glides")}
    assert came_from_below == ({} if motion == "reduce" else {"cy": True, "ana": False, "bo": False})


def test_a_spectator_finds_and_follows_a_player_by_keyboard(visit, web, b):
    b.submit_many((f"p{n}", 100 - n) for n in range(60))
    b.set_profiles({"p40": {"username": "Zoë"}, "p55": {"username": "Zoë"}})
    page = visit(web)
    expect(names(page)).to_have_count(25)
    page.keyboard.type("/zoe")
    expect(page.locator("#matches button")).to_have_text(["Zoëp4060 #41", "Zoëp5545 #56"])
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#follow-rank")).to_have_text("#56")
    expect(page.get_by_role("status")).to_have_text("Zoë is number 56, with 45")
    assert link(page)["player"] == "p55"
    page.reload()
    b.submit("p55", 10.5)
    expect(page.locator("#neighbours li")).to_have_text(["45p44+0.556", "47p45-0.555"])
    page.get_by_role("button", name="Show in the table").press("Enter")
    expect(page.locator("#table .lit .name")).to_have_text("Zoë")
    expect(page.locator("#range")).to_have_text("26–50 of 60")
    page.get_by_role("button", name="Stop following").press("Enter")
    expect(page.locator("#follow")).to_be_hidden()
    page.get_by_role("button", name="Last page").click()
    expect(names(page)).to_have_count(10)
    page.go_back()
    page.go_back()
    expect(page.locator("#follow-name")).to_have_text("Zoë")
    b.replace({"p1": 1})
    expect(names(page)).to_have_text(["p1"])
    expect(page.locator("#follow-note")).to_have_text("No longer in this table: renamed or removed.")


def test_a_tap_far_down_the_table_brings_the_card_into_view(visit, web, b):
    b.submit_many((f"p{n}", -n) for n in range(25))
    page = visit(web, has_touch=True)
    page.get_by_role("button", name="p24", exact=True).tap()
    expect(page.locator("#follow-rank")).to_have_text("#25")
    expect(page.locator("#follow-rank")).to_be_in_viewport()


def test_leagues_cohorts_and_seasons(visit, serve, arena, clock):
    page = visit(serve("arena"), "player=p8")
    expect(names(page)).to_have_text(["p8", "p7", "p6"])
    expect(page.locator("#follow-note")).to_contain_text("promotion zone")
    page.get_by_role("button", name="Previous cohort").click()
    expect(names(page)).to_have_count(6)
    page.get_by_role("button", name="Show their league").click()
    expect(page.locator("#cohort")).to_have_text("Cohort 2 of 2")
    clock.advance(hours=1)
    expect(page.locator("#news")).to_have_text("Last season: p8 wins cohort 2 with 18")
    expect(page.locator("#follow-note")).to_contain_text("Promoted to High")
    expect(page.locator("#leagues [aria-current]")).to_have_text("High")
    expect(page.locator("#news")).to_be_visible()
    arena.submit("p8", 1)
    expect(page.locator("#follow-rank")).to_have_text("#1")
    page.get_by_label("Season").select_option("1")
    expect(names(page)).to_have_text(["p8", "p7", "p6"])
    expect(page.locator("#state")).to_have_text("Season 1, final")
    page.get_by_role("link", name="Hall of fame").click()
    expect(names(page)).to_have_count(10)
    assert link(page) == {"board": "arena/hall", "season": "1", "player": "p8"}


def test_names_are_text_everywhere(visit, web, b):
    b.create(rounds="all", title=MARKUP)
    b.submit_many(Row(player, 1, None, name) for player in (MARKUP, "x\u202e" + "W" * 200) for name in (MARKUP, "2"))
    b.set_profile(MARKUP, {"avatar": "http://127.0.0.1:9/é.png"})
    page = visit(web, size=(320, 640))
    page.get_by_text("The race").click()
    page.get_by_role("searchbox").fill("<img")
    page.locator("#matches button").click()
    for place in (
        "#title",
        "#follow-name",
        "#table .lit .name",
        "#follow-details dt >> nth=0",
        "#legend .followed .name",
    ):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert (page.locator("img, b").count(), "\u202e" in page.content(), fits(page)) == (0, False, True)


def test_columns_and_the_race(visit, web, b):
    b.create(rounds="all")
    b.submit_many(Row(f"Team number {n}", n, None, name) for n in range(3) for name in range(1, 21))
    phone, desktop = visit(web), visit(web, size=DESKTOP)
    expect(phone.get_by_role("columnheader", name="Round 20")).to_be_in_viewport()
    expect(phone.locator("#table td.score")).to_have_text(["40", "20", "0"])
    expect(names(phone).first).to_be_in_viewport()
    seen = []
    while "1" not in seen:
        seen += phone.locator("thead .round").all_inner_texts()
        assert (
            phone.locator("#table").bounding_box()["width"] <= phone.locator("#standings").bounding_box()["width"] + 1
        )
        phone.get_by_role("button", name="Other columns").click()
    assert sorted(map(int, seen)) == [*range(1, 21)]
    expect(desktop.get_by_role("img", name="round by round").locator("path")).to_have_count(3)
    expect(desktop.locator("#legend li").first).to_have_text("Team number 240")


def test_every_view_says_when_show_has_refused_a_save_but_not_why(visit, tmp_path):
    (path := tmp_path / "quiz.csv").write_text("Team,Points\nOwls,6.5\n")
    web = SimpleNamespace(url=f"http://127.0.0.1:{(port := free_port())}/")
    with Terminal("show", str(path), "--web", f"--port={port}") as terminal:
        terminal.shows("Top 1 of 1")
        pages = [visit(web, query) for query in ("", "view=projector", "view=overlay")]
        path.write_text("Team,Points\nOwls,777x\n")
        until(lambda: "Not updated" in terminal.text())
        for page in pages:
            expect(page.get_by_text("Not up to date")).to_be_visible()
            assert "777" not in page.content()
        path.write_text("Team,Points\nOwls,777\n")
        for page in pages:
            expect(page.locator("#table")).to_contain_text("777")
            expect(page.locator("#status")).to_have_text("Live")


def test_it_says_when_it_is_stale_and_recovers_alone(visit, url, proxy, b):
    b.submit("ana", 1)
    port = free_port()
    with serving(url, "b", port=port) as web:
        page = visit(web, "board=b")
        expect(page.locator("#status")).to_have_text("Live")
    expect(page.locator("#problem")).to_contain_text(re.compile(r"connection is lost. These standings are \d+ seconds"))
    with serving(url, "other", port=port):
        expect(page.locator("#problem")).to_contain_text("There is no board 'b' here")
    b.submit("bo", 2)
    with serving(proxy.url, "b", port=port):
        expect(names(page)).to_have_text(["bo", "ana"])
        expect(page.locator("#problem")).to_be_hidden()
        proxy.target = None
        proxy.cut_all()
        expect(page.locator("#problem")).to_contain_text("The Redis server is not answering")


def test_silence_is_taken_for_a_lost_connection(visit, web, b):
    b.submit("ana", 1)
    page = visit(web)
    page.clock.install()
    page.reload()
    expect(page.locator("#status")).to_have_text("Live")
    page.evaluate(
        """() => {
            window.states = [];
            const observer = new MutationObserver(() => states.push(document.body.dataset.state));
            observer.observe(document.body, { attributes: true });
        }"""
    )
    with page.expect_request(re.compile("api/stream")):
        page.clock.run_for(10_000)
    until(lambda: "stale" in (states := page.evaluate("states")) and states[-1] == "live")


def test_a_projector_that_turns_its_pages_notices_silence_too(visit, web, b):
    b.submit_many((f"p{n}", n) for n in range(40))
    page = visit(web, "view=projector", PROJECTOR)
    page.clock.install()
    page.reload()
    expect(page.locator("#status")).to_have_text("Live")
    page.route("**/api/stream*", lambda _: None)
    page.keyboard.press("ArrowDown")
    page.clock.run_for(12_000)
    assert (page.locator("#status").inner_text(), page.locator("#range").inner_text()) == ("Stale", "1–10 of 40")


def test_a_followed_player_is_looked_up_afresh_in_another_game(visit, serve, arena, blocking):
    other = blocking.game("other")
    other.create(leagues=["low", "high"])
    other.submit("p8", 1)
    page = visit(serve("arena", "other"), "player=p8")
    expect(page.locator("#follow-score")).to_have_text("18")
    with page.expect_request(re.compile("api/stream")) as request:
        page.get_by_role("link", name="other").click()
    assert "board=other/low" in request.value.url


def test_a_pause_and_the_two_themes(visit, web, b):
    b.submit("ana", 1)
    page = visit(web, color_scheme="light")
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 242, 236)")
    page.get_by_role("button", name="Light or dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 28)")
    expect(names(page)).to_have_count(1)
    page.get_by_role("button", name="Pause").click()
    until(lambda: not web.site.feeds.viewers)
    b.submit("bo", 2)
    expect(page.locator("#status")).to_have_text("Paused")
    page.get_by_role("button", name="Resume").click()
    expect(names(page)).to_have_count(2)


def test_the_projector_shows_everyone_in_turn_and_large(visit, serve, b, blocking):
    b.submit_many((f"p{n}", -n) for n in range(23))
    blocking.board("next").submit("solo", 1)
    web = serve("b", "next")
    page = visit(web, "view=projector&seconds=1.5", PROJECTOR)
    for expected in (range(10), range(10, 20), range(20, 23)):
        expect(names(page)).to_have_text([f"p{n}" for n in expected])
    expect(names(page)).to_have_text(["solo"])
    page.keyboard.press(" ")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#range")).to_have_text("1–10 of 23 · held")
    expect(names(page).last).to_be_in_viewport(ratio=1)
    assert names(page).first.evaluate("(name) => parseFloat(getComputedStyle(name).fontSize)") >= 48
    expect(page.locator("#qr")).to_have_js_property("complete", True)
    segno.make_qr(f"{web.url}?board=b").save(
        expected := io.BytesIO(), kind="svg", light="#fff", omitsize=True, xmldecl=False
    )
    assert web.client.get(page.locator("#qr").get_attribute("src")).content == expected.getvalue()
    assert web.get("link", board="next") == {"url": f"{web.url}?board=next", "is_local": True}


def test_the_projector_plays_a_reveal_and_drops_columns_for_names(visit, web, b):
    b.create(rounds="all")
    b.submit_many(Row(f"The team with number {n}", 100 - n, None, name) for n in range(20) for name in range(1, 31))
    b.freeze()
    b.submit("The team with number 19", 5000, round=30)
    page = visit(web, "view=projector&seconds=1000", PROJECTOR)
    until(
        lambda: any(
            each.stages_reveal and running.feed._frame for each, running in list(web.site.feeds._running.items())
        )
    )
    expect(page.locator("#table td.score").first).to_be_in_viewport(ratio=1)
    assert 1 <= page.locator("#table thead .round").count() < 30
    assert names(page).evaluate_all("(names) => names.every((name) => name.scrollWidth <= name.clientWidth)")
    b.reveal()
    expect(page.locator("#announcement")).to_have_text("The team with number 19 takes the lead with 7,430")
    expect(page.locator("#table tbody tr").first).to_have_class(re.compile("lit"))
    expect(page.locator("#announcement")).to_contain_text("★ The team with number 19 is first")


def test_a_row_that_lights_up_in_its_place_does_not_glide(visit, web, b):
    b.submit_many({"ana": 3, "bo": 2})
    b.freeze()
    b.submit("ana", 1)
    page = visit(web, "view=projector&seconds=1000", PROJECTOR)
    expect(page.locator("#state")).to_contain_text("1 waiting")
    until(
        lambda: any(each.stages_reveal and running.feed._frame for each, running in [*web.site.feeds._running.items()])
    )
    record_animations(page)
    b.reveal()
    expect(page.locator(".lit")).to_have_count(1)
    assert page.evaluate("glides") == []


def test_a_very_long_name_takes_no_columns_from_other_pages_of_the_projector(visit, web, b):
    b.create(rounds="all")
    teams = [*(f"T{n}" for n in range(15)), "A very long name " * 5]
    b.submit_many(Row(team, 50 - n, None, name) for n, team in enumerate(teams) for name in range(1, 11))
    page = visit(web, "view=projector&seconds=1000", (640, 360))
    counts = []
    for rows in ("1–10", "11–16", "1–10"):
        expect(page.locator("#range")).to_have_text(f"{rows} of 16")
        counts.append(page.locator("#table thead .round").count())
        page.keyboard.press("ArrowDown")
    assert counts[0] == counts[2] == 10 > counts[1]


def test_the_overlay_is_a_transparent_top_five(visit, web, b):
    b.submit_many((f"p{n}", -n) for n in range(9))
    page = visit(web, "view=overlay", (800, 600), color_scheme="dark")
    expect(names(page)).to_have_text([f"p{n}" for n in range(5)])
    picture = Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    assert (picture.getpixel((790, 590))[3], picture.getpixel((300, 100))[3] > 200) == (0, True)
    page = visit(web, "view=overlay&count=7&player=p8", (600, 300))
    expect(names(page)).to_have_text([f"p{n}" for n in (*range(7), 8)])
    expect(names(page).last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("score", "heading"), [(1_700_000_000, "Date"), (7, "Score")])
def test_only_dates_are_headed_date(serve, b, score, heading):
    b.submit("ana", score)
    with serve("b", display="date").stream(board="b") as frames:
        assert frames.until()["columns"][0]["heading"] == heading
