"""The projector and the overlay in Chromium."""

import io
import re
from types import SimpleNamespace

import pytest
import segno
from playwright.sync_api import expect

from tests.support.hall import TEAMS, tied_quiz
from tests.support.servers import free_port, until
from tests.support.terminal import Terminal

PROJECTOR = (1920, 1080)
CUT = """(nodes) => nodes
    .filter((node) => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 2
        || node.getBoundingClientRect().bottom > innerHeight || node.getBoundingClientRect().right > innerWidth)
    .map((node) => node.textContent)"""


def names(page):
    return page.locator("#table tbody .name")


def cut(page):
    return page.locator("h1, .name, td.score, #announcement").evaluate_all(CUT)


def has_code_for(web, page, url):
    segno.make_qr(url).save(expected := io.BytesIO(), kind="svg", light="#fff", omitsize=True, xmldecl=False)
    source = page.locator("#qr").get_attribute("src")
    return source and web.client.get(source).content == expected.getvalue()


@pytest.fixture
def finals(b):
    b.submit_many({"ana": 3, "bo": 2, "cy": 1})
    b.freeze()
    b.submit_many({"cy": 9, "bo": 8})
    return b


def test_long_names_and_ten_winners_are_whole_and_outlast_a_reload(visit, web, b, monkeypatch):
    monkeypatch.setattr("dashboard.live.reveal.FINALE_SECONDS", 600)
    tied_quiz(b, winners=10)
    page, overlay = visit(web, "view=projector&seconds=1000", PROJECTOR), visit(web, "view=overlay", (600, 450))
    expect(page.locator("#state")).to_have_text("Time is up, frozen, 23 waiting")
    expect(names(overlay)).to_have_count(5)
    assert (page.locator("thead .round").count(), cut(page), cut(overlay)) == (7, [], [])
    b.unfreeze()
    expect(page.locator("#announcement")).to_contain_text("share first place with 100")
    page.reload()
    expect(names(page)).to_have_count(10)
    assert [team for team in TEAMS if team in page.locator("#announcement").text_content()] == TEAMS[-10:]
    for width, height in (PROJECTOR, (1280, 720), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        until(lambda: (page.locator("thead .round").count(), cut(page)) == (8, []))


def test_it_goes_to_a_reveal_and_stays_and_so_does_its_code(visit, serve, finals, blocking, monkeypatch):
    monkeypatch.setattr("dashboard.live.reveal.PAUSE_SECONDS", 0)
    monkeypatch.setattr("dashboard.live.reveal.REST_SECONDS", 0)
    blocking.board("wc:Group A", rules={"title": "Cup"}).submit("solo", 1)
    web = serve("wc:Group A", "b")
    page = visit(web, "view=projector&seconds=1000", PROJECTOR)
    page.clock.install()
    page.reload()
    expect(page.locator("#title")).to_have_text("Cup · Group A")
    until(lambda: has_code_for(web, page, f"{web.url}?board=wc:Group+A") and web.site.feeds._reveals.has_frozen)
    finals.reveal()
    expect(page.locator("#announcement")).to_have_text("Next: bo")
    until(lambda: has_code_for(web, page, f"{web.url}?board=b"))
    page.clock.fast_forward(1001_000)
    page.keyboard.press("ArrowRight")
    expect(names(page)).to_have_text(["solo"])
    finals.reveal()
    expect(page.locator("#announcement")).to_have_text("★ cy and bo share first place with 10 ★")


def test_the_code_keeps_the_season(visit, serve, arena, clock):
    clock.advance(hours=1)
    web = serve("arena")
    page = visit(web, "view=projector&board=arena/low&season=-1", PROJECTOR)
    until(lambda: has_code_for(web, page, f"{web.url}?board=arena/low/1&season=1"))


def test_a_finale_plays_though_the_server_was_killed_in_the_reveal(visit, url, finals):
    web = SimpleNamespace(url=f"http://127.0.0.1:{(port := free_port())}/")
    command = "web", "b", f"--port={port}", f"--url={url}"
    with Terminal(*command) as server:
        server.shows("Ctrl-C")
        page = visit(web, "view=projector", PROJECTOR)
        expect(page.locator("#state")).to_have_text("Frozen, 2 waiting")
        finals.reveal()
        expect(page.locator("#announcement")).to_contain_text("cy")
    finals.reveal()
    with Terminal(*command):
        expect(page.locator("#announcement")).to_have_text("★ cy and bo share first place with 10 ★")


def test_seven_overlays_work_in_one_browser(visit, web, b):
    b.submit("ana", 1)
    pages = [first := visit(web, "view=overlay")]
    for _ in range(6):
        expect(names(pages[-1])).to_have_text(["ana"])
        pages.append(first.context.new_page())
        pages[-1].goto(first.url)
    b.submit("bo", 2)
    for page in pages:
        expect(names(page)).to_have_text(["bo", "ana"])


@pytest.mark.parametrize("tunnel", ["buffers", "refuses"])
def test_a_page_polls_where_events_do_not_pass(visit, web, b, tunnel):
    b.submit("ana", 1)
    page, streams = visit(web, "view=projector", PROJECTOR), []
    page.route(re.compile(r"api/stream(?!.*poll=1)"), streams.append if tunnel == "buffers" else lambda it: it.abort())
    page.reload()
    expect(names(page)).to_have_text(["ana"])
    b.submit("bo", 2)
    expect(names(page)).to_have_text(["bo", "ana"])
    expect(page.locator("#status")).to_have_text("Live")
    for stream in streams:
        stream.abort()
