"""Tables that Python has ranked, in the API, the stream and the page."""

import json

from playwright.sync_api import expect

from leaderboard import scoring
from tests.screen.competitions import GROUP, MATCHES, publish_race

MARKUP = "<b>&amp;"


def test_the_api_has_notes_and_no_data(serve, blocking):
    web = serve(*publish_race(blocking))
    rows = web.get("standings", board="xc")["rows"]
    assert (rows[0]["notes"], rows[-1]["notes"]) == ({"Club": "Ash"}, {"unranked": True})
    assert "0123" not in json.dumps(rows)
    members = web.get("player", board="xc:teams", player="Cedar")["notes"]["members"]
    assert members == [{"name": "ed", "score": 1040, "counts": True}]
    assert [(each["event"], each["title"]) for each in web.get("boards")["boards"]] == [
        ("xc", "Overall"),
        ("xc", "Teams"),
    ]


def test_only_the_followed_teams_members_are_sent(serve, blocking):
    with serve(*publish_race(blocking)).stream(board="xc:teams", player="Birch") as frames:
        frame = frames.until(lambda frame: "follow" in frame)
    assert [member["name"] for member in frame["follow"]["members"]] == ["cy", "di"]
    assert '"ana"' not in json.dumps(frame)
    assert [row.get("gap") for row in frame["follow"]["rows"]] == ["-40", None, None]


def test_a_phone_shows_clubs_guests_members_and_reasons(visit, serve, blocking):
    names = publish_race(blocking, cy=(1020, f"{MARKUP}\x1b"))
    blocking.board("xc").create(caption=f"Fastest {MARKUP} wins")
    groups = [f"xc:Group {letter}" for letter in "ABCD"]
    blocking.board(groups[-1]).publish(scoring.table(MATCHES, GROUP))
    web = serve(*names, *groups)
    page = visit(web, "player=gus")
    expect(page.locator("#title")).to_have_text("xc · Overall")
    expect(page.get_by_text(f"Fastest {MARKUP} wins")).to_be_visible()
    expect(page.locator("#table .notes").nth(2)).to_have_text(f"{MARKUP}␛")
    expect(page.locator("#table .notes").nth(2)).to_be_visible()
    expect(page.locator("#table .place").last).to_have_text("–")
    expect(page.locator("#follow-note")).to_have_text("A guest, with no place")
    page.get_by_role("link", name="Teams").click()
    page.get_by_role("button", name="Ash", exact=True).click()
    expect(page.locator("#members li")).to_have_text(["✓ana16:40", "✓bo16:50", "flo17:30"])
    page.get_by_label("All tables").select_option("Group D")
    expect(page.locator("#why")).to_have_text("Why this place? Ahead of Birch on head-to-head")
    expect(page.locator("#team")).to_be_hidden()
    expect(page.locator("#scoring")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page = visit(web, "view=projector&board=xc", size=(1920, 1080))
    expect(page.locator("header")).to_have_text(f"xc Overall Fastest {MARKUP} wins")
    expect(page.locator("#table .notes bdi").first).to_be_visible()
    assert len({note.bounding_box()["x"] for note in page.locator("#table .notes").all()}) == 1
