"""A whole quiz on `ranktop host`, with two scorekeepers' phones and a projector.

With $PICTURES set to a folder, it leaves a picture of each step there.
"""

import itertools
import os
import random
import re
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from scripts.pictures import picture
from tests.support.scorekeeper import Phone
from tests.support.servers import free_port, until
from tests.support.terminal import Terminal, is_gone

NAMES = [f"The Red Lion's Most Honourable Society of Quizzical Minds {end}" for end in ("(Upstairs)", "(Downstairs)")]
NAMES += ["Søren and the Kierkegaards", "Les Quizérables", "<b>Trivia</b> Newton-John & Friends", "E=MC Hammer"]
NAMES += [f"{a} {b}" for a, b in itertools.product(
    ["Universally Challenged", "Tequila Mockingbird", "Agatha Quiztie", "Let's Get Quizzical", "The Know-It-Ales"],
    ["Strikes Back", "and the Chamber of Secrets", "II", "of the Upper Village Hall Committee"],
)]  # fmt: skip


@pytest.fixture
def look():
    steps = itertools.count(1)

    def look(title, screen):
        if folder := os.environ.get("PICTURES"):
            path = Path(folder, f"{next(steps):02}-{title}.png")
            picture(screen.screen).save(path) if isinstance(screen, Terminal) else screen.screenshot(path=path)

    return look


@pytest.mark.parametrize("size", [3, pytest.param(23, marks=pytest.mark.long)])
def test_a_quiz_from_nothing_to_a_tied_finale_through_a_kill(visit, look, size, monkeypatch):
    monkeypatch.delenv("REDIS_URL")
    teams, dice, port = NAMES[:size], random.Random(7), free_port()
    command, web = (
        ("host", "quiz", "--title=Red Lion Quiz", f"--port={port}"),
        SimpleNamespace(url=f"http://127.0.0.1:{port}/"),
    )
    with ExitStack() as stack:
        terminal = stack.enter_context(Terminal(*command, size=(140, 36)))
        terminal.shows("s scorekeepers")
        look("start", terminal)
        terminal.press("s")
        assert "#" not in terminal.shows("hidden from the room")
        look("question", terminal)
        terminal.press("\r")
        link = until(lambda: re.search(r"scorekeeper#[\w-]{22}", terminal.text()))[0]
        look("code", terminal)
        terminal.press("s")
        until(lambda: link not in terminal.text())
        ana, bo = (Phone(visit(web, path=link, size=each, has_touch=True)) for each in ((390, 664), (320, 568)))
        projector = visit(web, "view=projector", size=(1920, 1080))
        expect(ana.page.get_by_text("What are you scoring?")).to_be_visible()
        look("kinds", ana.page)
        ana.start("Rounds", teams)
        look("teams", ana.page)
        expect(bo.rows).to_have_count(size)
        look("projector-at-the-start", projector)

        # The first two teams end level.
        rounds = [{team: dice.randint(8, 19) / 2 for team in teams} for _ in range(3)]
        for scores, pair in zip(rounds, [(10, 9.5), (9.5, 10), (10, 10)], strict=True):
            scores.update(zip(teams, pair, strict=False))
        for number, scores in enumerate(rounds, 1):
            if number == len(rounds):
                terminal.press("z")
                terminal.shows("reveal all")
            for phone, team in zip(itertools.cycle([ana, bo]), teams):
                phone.enter(team, f"{scores[team]:g}")
            look(f"round-{number}", ana.page)
            for phone in (ana, bo):
                expect(phone.page.locator("#progress")).to_have_text(f"{size} of {size}")
                phone.has_saved()
            if number < len(rounds):
                for phone in (ana, bo):
                    phone.tap("Next round")
        expect(ana.cell(teams[0])).to_have_text("10")
        expect(bo.cell(teams[0])).to_have_text("held")
        look("held", bo.page)
        expect(projector.locator("#state")).to_contain_text(f"{size} waiting")
        look("projector-frozen", projector)

        def reveal(terminal, waiting):
            for left in waiting:
                terminal.shows(f"frozen, {left} waiting")
                terminal.press(" ")

        reveal(terminal, range(size, size // 2, -1))
        terminal.shows(f"frozen, {size // 2} waiting")
        look("terminal-in-mid-reveal", terminal)
        look("projector-in-mid-reveal", projector)
        server = terminal.process.children(recursive=True)
        terminal.process.kill()
        until(lambda: all(map(is_gone, server)))
        expect(ana.page.locator("#status")).to_have_text("Not connected")
        look("phone-after-the-kill", ana.page)
        look("projector-after-the-kill", projector)

        terminal = stack.enter_context(Terminal(*command, size=(140, 36)))
        expect(projector.locator("#status")).to_have_text("Live")
        terminal.shows(f"frozen, {size // 2} waiting")
        look("terminal-again", terminal)
        reveal(terminal, range(size // 2, 0, -1))
        expect(projector.locator("body")).to_have_attribute("data-act", "finale", timeout=120_000)
        for winner in teams[:2]:
            expect(projector.locator("#announcement")).to_contain_text(winner)
        look("finale", projector)
        expect(bo.cell(teams[0])).to_have_text("10")
        rows = projector.request.get(f"{web.url}api/standings?board=quiz").json()["rows"]
        assert {row["player"]: row["score"] for row in rows} == {team: sum(r[team] for r in rounds) for team in teams}
        assert [row["rank"] for row in rows[:3]] == [1, 1, 3]
        look("spectator", visit(web))
