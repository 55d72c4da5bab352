"""A freeze of `show` outlasts its process, through the real command."""

import json
import re
import stat

import httpx
import pytest
from platformdirs import user_state_path

from ranktop.following.freezing import EventFollower
from ranktop.results.choices import Choices
from tests.support.servers import free_port, until
from tests.support.sheet_server import KEY, SheetServer
from tests.support.terminal import Terminal

BEFORE = "Team,Points\nOwls,6\nBats,4\nCats,2\n"
AFTER = "Team,Points\nOwls,555.5\nBats,777.5\nCats,333.5\n"


def kept():
    return sorted(user_state_path("ranktop").glob("freezes/*"))


def freeze(terminal):
    terminal.shows("Owls", "z freeze")
    terminal.press("z")
    terminal.shows("Frozen.")


def ever_showed(terminal, *scores):
    terminal.text()
    return any(score.encode() in terminal.output for score in scores)


def test_an_evening_through_a_kill_a_quit_and_a_closed_terminal(tmp_path, monkeypatch):
    (path := tmp_path / "quiz.csv").write_text(BEFORE)
    with Terminal("show", str(path), "--edit") as terminal:
        terminal.shows("Owls")
        assert not (user_state_path("ranktop") / "freezes").exists()
        freeze(terminal)
        terminal.process.kill()
    assert {stat.S_IMODE(each.stat().st_mode) for each in [*kept(), *kept()[0].iterdir()]} == {0o700, 0o600}

    path.write_text(AFTER)
    with Terminal("show", str(path), "--edit") as terminal:
        terminal.shows("3 waiting", "Resumed")
        assert re.search(rb"frozen since \w+day \d+ \w+ \d{4}, \d\d:\d\d\. .*--fresh", terminal.output)
        terminal.press(" ")
        terminal.shows("Cats is now #1")
        terminal.press("q")
        assert terminal.exit_status() == 0
        assert not ever_showed(terminal, "555.5", "777.5")

    path.write_text(AFTER.replace("777.5", "777.5x"))
    monkeypatch.chdir(tmp_path)
    with Terminal("show", "quiz.csv", "--web", f"--port={(port := free_port())}", "--order", "asc") as terminal:
        terminal.shows("2 waiting", "333.5", "Not updated", "cell B3")
        assert b"1 revealed. To reveal, start again with --edit" in terminal.output
        page = httpx.get(f"http://127.0.0.1:{port}/api/standings?board=quiz", trust_env=False).json()
        assert [(row["player"], row["score"]) for row in page["rows"]] == [("Bats", 4), ("Owls", 6), ("Cats", 333.5)]
        assert not ever_showed(terminal, "555.5", "777.5")
        terminal.hang_up()

    path.write_text(AFTER.replace("333.5", "444.5"))
    (tmp_path / "night.toml").write_text('files = ["quiz.csv"]\n')
    with Terminal("show", "night.toml", "--edit") as terminal:
        terminal.shows("3 waiting", "333.5")
        assert not ever_showed(terminal, "555.5", "777.5", "444.5")
        for news in ("Bats is now #1", "Owls is now #2", "Cats is now #3"):
            terminal.press(" ")
            terminal.shows(news)
        assert not kept()


@pytest.fixture
def frozen(blocking, tmp_path):
    """A quiz whose last round is held."""

    (path := tmp_path / "quiz.csv").write_text(BEFORE)
    follower = EventFollower(blocking, "quiz", [str(path)], Choices(may_freeze=True), {})
    follower.start()
    follower.freeze()
    path.write_text(AFTER)
    return path


def test_a_print_has_the_frozen_standings_and_fresh_ends_the_freeze_only_on_a_screen(ranktop, frozen):
    done = ranktop("show", frozen, "--format", "csv")
    assert ("1,Owls,6" in done.stdout, "Frozen since" in done.stderr) == (True, True)
    assert "1,Bats,777.5" in ranktop("show", frozen, "--format", "csv", "--fresh").stdout
    assert kept()
    with Terminal("show", str(frozen), "--fresh") as terminal:
        terminal.shows("777.5")
        assert b"Started afresh" in terminal.output
    assert not kept()


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("*.json", lambda text: text[:40], "damaged"),
        ("*.json", lambda text: text.replace("Points", "Pints"), "damaged"),
        ("*.copy", lambda _: AFTER, "damaged"),
        ("*.json", lambda text: json.dumps(json.loads(text) | {"version": 2}), "later release"),
    ],
)
def test_a_damaged_record_publishes_nothing_and_stops_no_other_event(ranktop, frozen, name, change, said):
    [path] = kept()[0].glob(name)
    path.write_text(change(path.read_text()))
    done = ranktop("show", frozen, status=1)
    assert (done.stdout, said in done.stderr, "--fresh" in done.stderr) == ("", True, True)
    (other := frozen.with_name("other.csv")).write_text(BEFORE)
    ranktop("show", other)


def test_the_set_up_screen_has_only_the_frozen_save(frozen):
    with Terminal("show", str(frozen), "--setup") as terminal:
        terminal.shows("Save and show", "If the standings look right")
        until(lambda: terminal.text().count("Owls") > 1)
        terminal.press("\r")
        terminal.shows("3 waiting")
        assert not ever_showed(terminal, "555.5", "777.5", "333.5")


def test_a_freeze_that_cannot_be_kept_is_refused(tmp_path):
    (path := tmp_path / "quiz.csv").write_text(BEFORE)
    with Terminal("show", str(path), "--edit", env={"XDG_STATE_HOME": str(path)}) as terminal:
        terminal.shows("Owls", "z freeze")
        terminal.press("z")
        assert "frozen" not in terminal.shows("Nothing was changed", "cannot be written")


def test_an_event_file_with_a_shared_sheet_holds_a_deduction_and_keeps_no_address(ranktop, tmp_path):
    with SheetServer(BEFORE.encode()) as sheet:
        text = f'files = ["{sheet.link}"]\n[adjust]\nCats = 0.25\n'
        (event := tmp_path / "night.toml").write_text(text)
        with Terminal("show", str(event), "--edit") as terminal:
            freeze(terminal)
        assert not any(KEY in f"{each}{each.read_text()}" for each in kept()[0].iterdir())
        event.write_text(text + "Bats = 100.75\n")
        sheet.body = BEFORE.replace("6", "555.5").encode()
        with Terminal("show", str(event), "--edit") as terminal:
            assert re.search(r"Cats.* 2\.25", terminal.shows("2 waiting"))
            assert not ever_showed(terminal, "555.5", "104.75")
        assert "1,Owls,6" in ranktop("show", sheet.link.replace("usp=sharing", ""), "--format=csv").stdout
