"""The scorekeeper's page in Chromium."""

import pytest
from playwright.sync_api import expect

from leaderboard import own_profiles
from tests.support.scorekeeper import Phone
from tests.support.servers import until

EDITS, STATE = "**/api/scorekeeper/edits", "**/api/scorekeeper/state"


@pytest.fixture
def web(serve, b):
    b.create(history="all", profiles=own_profiles("b"))
    return serve("b", secret="secret")


@pytest.fixture
def phone(visit, web):
    return lambda: Phone(visit(web, path="scorekeeper#secret", size=(320, 568)))


def test_a_round_goes_down_the_list_and_is_corrected_and_undone(phone, b):
    ana, requests = phone(), []
    ana.page.on("request", lambda request: requests.append(request.url))
    ana.start("Rounds", ["Team 10", "Team 2", "<i>Owls</i>"])
    ana.choose("<i>Owls</i>")
    for text in ("7.5", "33"):
        ana.type(text)
    ana.tap("Undo 33 for Team 2")
    for text in ("3", "0"):
        ana.type(text)
    ana.tap("Go on to Round 2", "+5", "+1")
    ana.tap("Previous round")
    ana.enter("Team 2", "4")
    ana.choose("Team 10")
    ana.tap("Rename")
    ana.page.get_by_placeholder("New name").fill("Team 1")
    ana.tap("Rename")
    expect(ana.row("Team 1")).to_be_visible()
    ana.has_saved()
    rounds = {entry.player: entry.rounds for entry in b.standings()}
    assert rounds == {"<i>Owls</i>": {"1": 7.5, "2": 6}, "Team 2": {"1": 4}, "Team 1": {"1": 0}}
    assert not any("secret" in url for url in requests)


def test_a_joker_stays_through_a_correction(phone, b):
    ana = phone()
    ana.start("Rounds", ["Bats", "Owls"])
    ana.choose("Bats")
    ana.tap("Joker")
    for text in ("7", "5"):
        ana.type(text)
    ana.choose("Bats")
    ana.type("8")
    expect(ana.cell("Bats")).to_have_text("8\N{MULTIPLICATION SIGN}2")
    ana.has_saved()
    assert b.get_top() == [("Bats", 16), ("Owls", 5)]
    b.freeze()
    ana.enter("Bats", "6")
    ana.has_saved()
    bo = phone()
    expect(bo.cell("Bats")).to_have_text("held \N{MULTIPLICATION SIGN}2")
    bo.enter("Bats", "9")
    bo.has_saved()
    assert b.standings(unfrozen=True)[0].score == 18


def test_on_bad_wifi_entries_wait_and_count_once_across_a_reload_and_a_new_link(phone, web, b):
    b.submit_many({"Owls": 10, "Bats": 20})
    ana = phone()

    def lose_the_reply(route):
        route.fetch()
        route.fulfill(body="<h1>Sign in to our Wi-Fi</h1>")

    ana.page.route(EDITS, lose_the_reply)
    ana.tap("+5 for Owls", "+1 for Owls", "+5 for Bats", "Undo +5 for Bats")
    expect(ana.page.locator("#problem")).to_contain_text("no connection")
    expect(ana.row("Owls")).to_contain_text("waiting")
    assert b.get_score("Owls") == 15
    ana.page.route(STATE, lambda route: route.abort())
    ana.page.reload()
    expect(ana.page.locator("#status")).to_have_text("4 waiting")
    web.secret = "new"
    ana.page.unroute_all(behavior="ignoreErrors")
    expect(ana.page.locator("#problem")).to_contain_text("ask the host")
    second_tab = Phone(ana.page.context.new_page())
    second_tab.page.goto(f"{web.url}scorekeeper#new")
    ana.page.goto(f"{web.url}scorekeeper#new")
    for tab in (ana, second_tab):
        expect(tab.cell("Owls")).to_have_text("16")
        tab.has_saved()
    assert b.get_top() == [("Bats", 20), ("Owls", 16)]


def test_a_double_tap_does_one_thing_and_the_keypad_fits(phone, b):
    b.submit_many({"Owls": 10, "Bats": 20})
    ana = phone()
    ana.tap("+1 for Bats", "+5 for Bats")
    ana.choose("Owls")
    assert ana.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    # Events that a script makes in one go cannot be held apart by a slow machine.
    ana.page.locator("#undo").evaluate(
        "undo => [1, 2].map(detail => new MouseEvent('click', {detail})).forEach(tap => undo.dispatchEvent(tap))"
    )
    ana.has_saved()
    assert b.get_top() == [("Bats", 21), ("Owls", 10)]


def test_a_name_that_joined_by_its_result_is_renamed_for_good(phone, b):
    b.create(order="asc", mode="best")
    ana = phone()
    ana.tap("Add a team")
    ana.add(["Anna"])
    ana.enter("Anna", "61")
    ana.has_saved()
    b.rename("Anna", "Ana")
    expect(ana.page.locator("#teams bdi")).to_have_text(["Ana"])


def test_an_entry_that_is_refused_or_too_old_says_so_and_holds_no_other_up(phone, b):
    b.submit_many({"Owls": 10, "Bats": 20})
    ana = phone()
    ana.page.route(EDITS, lambda route: route.abort())
    ana.tap("+5 for Owls")
    ana.page.clock.set_system_time(b.info().now + 86_400)
    ana.tap("+1 for Bats", "+1 for Owls")
    expect(ana.page.locator("#warnings")).to_contain_text("Not saved: +5 for Owls. It waited for too long")
    b.remove("Bats")
    ana.page.unroute_all(behavior="ignoreErrors")
    expect(ana.page.locator("#status")).to_have_text("2 not saved")
    expect(ana.page.locator("#warnings")).to_contain_text("Not saved: +1 for Bats. Bats is no longer on the board")
    assert b.get_top() == [("Owls", 11)]


@pytest.mark.parametrize(("frozen", "theirs"), [(False, "7"), (True, "a held score")])
def test_both_are_told_when_they_set_the_same_cell(phone, b, frozen, theirs):
    b.create(rounds="all", mode="set")
    for team in ("Owls", "Bats"):
        b.submit(team, 0, round="1", mode="add")
    if frozen:
        b.freeze()
    ana, bo = phone(), phone()
    bo.choose("Owls")
    ana.enter("Owls", "7")
    ana.has_saved()
    bo.type("8")
    expect(bo.page.locator("#warnings")).to_contain_text(f"you entered 8, and someone else {theirs}. Yours came last")
    expect(ana.page.locator("#warnings")).to_contain_text("Owls · Round 1: you entered 7")
    bo.tap("Leave it")
    expect(bo.page.locator("#warnings li")).to_have_count(0)
    ana.tap("Change it")
    ana.type("9")
    ana.has_saved()
    expect(ana.page.locator("#warnings li")).to_have_count(0)
    assert b.standings(unfrozen=True)[0].rounds == {"1": 9}


def test_a_league_starts_from_nothing_and_a_match_that_two_enter_is_noticed(phone, b):
    ana = phone()
    ana.start("Matches", ["Ash", "Birch"])
    ana.has_saved()
    b.submit_match("Ash", 1, "Birch", 2)
    expect(ana.cell("Birch")).to_have_text("3")
    ana.choose("Birch")
    expect(ana.page.get_by_role("button", name="Rename")).to_be_visible()
    ana.choose("Ash")
    ana.type("2-1")
    expect(ana.page.locator("#warnings")).to_contain_text("You entered Birch 2-1 Ash, and someone else Ash 1-2 Birch")
    ana.tap("Undo mine")
    ana.has_saved()
    assert b.get_top() == [("Birch", 3), ("Ash", 0)]
    ana.page.on("dialog", lambda dialog: dialog.accept())
    ana.page.get_by_role("button", name="Latest").dispatch_event("click")
    ana.page.locator("#latest li", has_text="Someone else's").get_by_role("button").click()
    until(lambda: ana.page.title() and b.get_score("Birch") == 0)


def test_a_members_transfer_is_not_taken_for_a_match(web, b):
    b.create(members="all")
    b.submit("owls", 30, member="ana")
    b.transfer("ana", "owls", "bats")
    response = web.client.get("api/scorekeeper/state", headers={"Authorization": "Bearer secret"})
    assert response.status_code == 200, response.text
    assert [(each["player"], each["text"]) for each in response.json()["state"]["submissions"]] == [("owls", "30")]
