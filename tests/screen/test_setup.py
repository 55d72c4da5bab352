"""The set-up screen of `show`, in a real pseudo-terminal, and the settings that it saves."""

import re
import tomllib
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from click import ClickException

from leaderboard import LeaderboardError
from ranktop.commands import live
from ranktop.commands.show import show as show_command
from ranktop.setup import previews
from ranktop.setup.menu import Menu, changed
from ranktop.setup.outline import Column, Outline, outline_of
from tests.support.servers import until
from tests.support.sheet_server import KEY, SheetServer
from tests.support.terminal import Terminal
from tests.support.workbooks import workbook

UP, DOWN, ENTER, ESCAPE = "\x1b[A", "\x1b[B", "\r", "\x1b"
LAPS = "Spring [/] laps\n\nName,Club,Time,Age\n[b]Ana,Ash,61,30\nBo\x1b[2J,Birch,58,41\nCy,Ash,70,25\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def show(*arguments):
    return Terminal("show", *arguments, size=(80, 24))


def go_to(terminal, label, key=DOWN):
    def line():
        return (found := re.search(r"› (?:[○●☐☑] )?([^│]*)│", terminal.text())) and found[1]

    while not (before := until(line)).startswith(label):
        terminal.press(key)
        until(lambda before=before: line() not in (None, before))


def choose(terminal, setting, *answers):
    """Opens a setting, and presses Enter on each answer."""
    go_to(terminal, setting)
    terminal.press(ENTER)
    terminal.shows(f"─ {setting}:")
    for answer in answers:
        go_to(terminal, answer, UP if answer == "Done" else DOWN)
        terminal.press(ENTER)
    # The cursor may still move by itself when the preview is done.
    until(lambda: "─ Settings" in (screen := terminal.text()) and "Reading…" not in screen)


def saved(name):
    return tomllib.loads(Path(name).read_text())


def test_a_doubt_is_answered_saved_and_used_again(ranktop):
    Path("laps.csv").write_text(LAPS)
    Path("laps.toml").write_text(unrelated := 'files = ["other.csv"]\norder = "desc"\n')
    assert "--order asc" in ranktop("show", "laps.csv", status=1).stderr
    assert "needs a terminal" in ranktop("show", "laps.csv", "--setup", status=2).stderr
    with show("laps.csv", "--player=Name") as terminal:
        assert re.search(
            r"player +score.*\n│ Name", terminal.shows("lowest score win?", "› Winner", "[b]Ana", "Bo␛[2J")
        )
        terminal.press(ENTER)
        terminal.shows("─ Winner:")
        go_to(terminal, "Highest")
        terminal.shows("1  Cy")
        go_to(terminal, "Lowest")
        terminal.shows("1  Bo")
        terminal.press(ENTER)
        terminal.shows("› Save and show", "laps-2.toml")
        terminal.press(ENTER)
        terminal.shows("● live", "Saved the settings")
        Path("laps.csv").write_text(LAPS + "Di,Ash,12,50\n")
        until(lambda: re.search(r"1 .* Di +12", terminal.text()))
    assert saved("laps-2.toml") == {"files": ["laps.csv"], "player": "Name", "order": "asc"}
    assert Path("laps.toml").read_text() == unrelated
    done = ranktop("show", "laps.csv", "--split=Club", "--order=desc", "--format=csv")
    assert (done.stdout.split()[1], "settings in laps-2.toml" in done.stderr) == ("laps:Ash,1,Cy,70", True)
    Path("laps-2.toml").write_text('files = ["laps.csv"]\norder = asc\n')
    assert "quotation marks" in ranktop("show", "laps.csv", status=1).stderr


def test_setting_up_again_keeps_the_rest_of_the_file():
    Path("quiz.csv").write_text("Team,Pub,R1,R2,Off by\nOwls,Lion,6,4,9\nBats,Swan,5,6,2\nCats,Lion,1,1,5\n")
    rest = '[adjust]\nBats = -1 # a phone\n\n[[table]]\nname = "Lions"\nwhere = "Pub=Lion"\n'
    Path("quiz.toml").write_text(f'files = "quiz.csv"\nscore = "R1"\nall_rows = true\nunranked = ["Cats"]\n{rest}')
    with show("quiz.csv", "--setup") as terminal:
        terminal.shows("› Save and show", "1  Owls")
        choose(terminal, "Score", "R1 to R2")
        terminal.shows("2 rounds")
        choose(terminal, "Tie-breaks", "Off by, highest", "Off by, lowest", "Done")
        terminal.shows("1  Bats", "2  Owls")
        choose(terminal, "Teams", "Pub")
        terminal.shows("#  Teams")
        choose(terminal, "Rows", "Every row counts", "Done")
        go_to(terminal, "Save and show")
        terminal.press(ENTER)
        terminal.shows("● live")
    head = tomllib.loads(Path("quiz.toml").read_text().removesuffix(rest))
    assert head == {
        "files": "quiz.csv",
        "score": ["R*"],
        "unranked": ["Cats"],
        "tiebreak": ["Off by:asc"],
        "team": "Pub",
    }


def test_a_shared_workbooks_sheet_of_matches_is_chosen(monkeypatch, ranktop):
    monkeypatch.setenv("no_proxy", "*")
    games = [["Wer", "Gegen", "Tore", "Tore"], ["Ana", "Bo", 3, 2], ["Cy", "Bo", 1, 3], ["Ana", "Bo", 0, 3]]
    book = workbook([["Name", "Points"], ["x", 1]], Finale=games, Alt=[["Name", "Points"], ["y", 1]])
    with SheetServer(book) as site, show(site.link) as terminal:
        terminal.shows("› Sheet")
        choose(terminal, "Sheet", "Finale")
        terminal.shows("· Finale", "Gegen")
        until(lambda: "Reading" not in terminal.text())
        go_to(terminal, "Matches")
        terminal.press(ENTER + DOWN + ENTER + DOWN * 2 + ENTER + DOWN + ENTER + UP * 2 + ENTER + UP * 2 + ENTER)
        terminal.shows("─ Settings", "1  Bo")
        go_to(terminal, "Save and show", UP)
        terminal.press(ENTER)
        terminal.shows("● live", "shared-sheet")
        assert "1,Bo,6" in ranktop("show", site.link.replace("usp=sharing", "gid=7"), "--format=csv").stdout
        assert KEY.encode() not in terminal.output
    assert saved("shared-sheet.toml") == {"files": [site.link], "sheet": "Finale", "match": ["Wer", "3", "4", "Gegen"]}
    assert Path("shared-sheet.toml").stat().st_mode & 0o777 == 0o600


def test_a_doubt_cannot_be_saved_and_leaving_writes_nothing():
    Path("a.csv").write_bytes("Name,Points\nZoë,l2\n".encode("cp1252"))
    with show("a.csv") as terminal:
        terminal.shows("› Encoding")
        terminal.press(DOWN + ENTER)
        terminal.shows("› Encoding")
        terminal.press(ENTER + ENTER)
        terminal.shows("Western European", "Zoë", "'l2' is not a number")
        Path("a.csv").write_bytes("Name,Points\nZoë,12\n".encode("cp1252"))
        terminal.shows("1  Zoë")
        terminal.press(ESCAPE)
        assert terminal.exit_status() == 0
    assert not list(Path().glob("*.toml"))


def test_settings_that_cannot_be_saved_still_show():
    # The event file's name would be too long, which stops the superuser too.
    Path(name := "x" * 251 + ".csv").write_text(LAPS)
    with show(name, "--setup", "--order=asc") as terminal:
        terminal.shows("1  Bo")
        terminal.press(ENTER)
        assert re.search(r"1 +Bo", terminal.shows("● live", "Top 3 of 3"))
    assert b"The settings are not saved" in terminal.output


OUTLINE = Outline([Column(name, name, "", cells) for name, cells in {"Who": "ab", "Off by": "12", "J": "xy"}.items()])


@pytest.mark.parametrize(
    ("doubt", "before", "after"),
    [
        ("a row is there twice; pass --mode add, or --mode set", {"average": True}, {"mode": "add"}),
        ("which? Pass --score 'Off by' if that counts", {}, {"score": ["Off by"]}),
        ("pass --joker J.", {}, {"joker": "J"}),
        ("pass --tiebreak 'Off by:asc', or --tiebreak none", {}, {"tiebreak": ["Off by:asc"]}),
        ("or else --tiebreak none", {"tiebreak": ["J"]}, {"tiebreak": ["none"]}),
        ("--where 'type!=it'\"'\"'s wrong' leaves them out", {}, {"where": ["type!=it's wrong"]}),
        ("pass --all-rows if they count", {}, {"all-rows": True}),
        ("pass --dates mdy", {}, {"dates": "mdy"}),
        ("the players seem to be across the top; pass --transpose", {"score": ["J"]}, {"transpose": True}),
        (
            "group '100 m': pass --group-order '100 m=asc' or --order desc",
            {"group-order": ["Jump=desc"]},
            {"group-order": ["Jump=desc", "100 m=asc"]},
        ),
    ],
)
def test_the_answer_that_a_doubt_names_is_offered_first(doubt, before, after):
    menu = Menu(before, OUTLINE, doubt)
    setting = next(each for each in menu.settings if each.label == menu.in_question()[0])
    assert changed(before, menu.proposed(setting).changes) == after


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Runner,Club,Race,Time\nSam,Ash,1,17:42\nAna,Ash,1,18:05\n", ["--points=12,9", "--team=Club"]),
        ("Team,Round 1,Round 2\nOwls,6,4\nBats,5,\n", []),
        ("Round,White,Result,Black\n1,a,1-0,b\n2,b,½-½,c\n", []),
    ],
    ids=["race", "quiz", "chess"],
)
def test_every_answer_gives_a_table_or_a_refusal(monkeypatch, content, options):
    tables = []

    def ask(files, name, before, event_of):
        event = event_of(before)
        menu = Menu(before, outline_of(files[0], event.choices, event.given), None)
        for answer in (answer for setting in menu.settings for answer in setting.answers):
            with suppress(ClickException, LeaderboardError):
                event = event_of(changed(before, answer.changes))
                outline_of(files[0], event.choices, event.given)
                tables.append(previews._tables(event, lambda _: None))

    Path("a.csv").write_text(content)
    monkeypatch.setattr("ranktop.setup.screen.ask", ask)
    monkeypatch.setattr(live, "on_a_terminal", lambda: True)
    monkeypatch.setattr("ranktop.embedded.server.private", lambda **_: nullcontext((None, None)))
    monkeypatch.setattr("leaderboard.Server", nullcontext)
    show_command.main(["a.csv", "--setup", *options], standalone_mode=False)
    assert len(tables) > 40
