"""`ranktop show`, in a real pseudo-terminal."""

import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.servers import until
from tests.support.terminal import Terminal, is_gone
from tests.support.workbooks import workbook

HEADER = [["Red Lion [/] Quiz"], ["Team", "Music", "Sport", "Total"]]


def test_an_evening_with_a_workbook(tmp_path):
    (path := tmp_path / "quiz.xlsx").write_bytes(workbook([*HEADER, ["Owls", None, None, 0], ["Bats", None, None, 0]]))
    with Terminal("show", str(path)) as terminal:
        terminal.shows("No scores yet", "Red Lion", "rounds from 'Music'")
        path.write_bytes(workbook([*HEADER, ["Owls", 6, None, 6], ["Bats", 4, None, 4]]))
        terminal.shows("Red Lion [/] Quiz", "Top 2 of 2")
        path.write_bytes(workbook([*HEADER, ["Owls", 6, 1, 7], ["Bats", 4, 9, 13]]))
        until(lambda: re.search(r"1 ▲1 +Bats +4 +9 +13", terminal.text()))
        path.write_bytes(workbook([*HEADER, ["Owls", 6, "l", 6], ["Bats", 4, 9, 13]]))
        assert re.search(r"Owls +6 +1 +7", terminal.shows("Not updated", "cell C3: 'l'"))
        terminal.press("f")
        until(lambda: "Top 2" not in terminal.text())
        terminal.shows("Not updated", "Red Lion [/] Quiz", "Owls")
        path.write_bytes(workbook([*HEADER, ["Larks", 6, 1, 7], ["Bats", 4, 9, 13]]))
        until(lambda: "Larks" in (text := terminal.text()) and "Owls" not in text and "Not updated" not in text)
        family = terminal.process.children(recursive=True)
        folder = Path(family[0].cwd())
        terminal.process.kill()
        until(lambda: all(map(is_gone, family)) and not folder.exists())
        until(lambda: terminal.text() and terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h"))


def test_outside_a_terminal_it_prints_everyone_and_touches_no_server(ranktop, raw, tmp_path):
    (path := tmp_path / "a.csv").write_text("Rep,Amount\n" + "".join(f"p{n},{n}\n" for n in range(40)))
    done = ranktop("show", path, "--format", "csv")
    assert (len(done.stdout.splitlines()), raw.dbsize()) == (41, 0)
    assert "players from 'Rep', scores from 'Amount'" in done.stderr
    path.write_text("Rep,Amount\na,1\nb,2\nc,l2\n")
    assert "cell B4" in ranktop("show", path, status=1).stderr


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_printing_starts_no_server_and_imports_no_client(tmp_path, form):
    (path := tmp_path / "quiz.csv").write_text("Team,Round 1,Round 2\nOwls,6,7\nBats,9,\n")
    program = """
import sys
from ranktop import cli
assert cli.run() == 0
assert not {"redis", "ranktop.embedded", "textual"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program, "show", path, "--format", form], capture_output=True)
    assert (done.returncode, b"Owls" in done.stdout) == (0, True), done.stderr


def dated(*rows):
    """Each row is so many days old."""
    return "When,Team,Heat,Points,Faults\n" + "".join(
        f"{(datetime.now(UTC) - timedelta(days=days)).isoformat()},{row}\n" for days, row in rows
    )


LOG = dated((3, "Cy,y,9,0"), (1, "Bo,y,0.1,2"), (1, "Zoë,x,0.3,1"), (0, "Bo,x,0.2,0"), (0, "Cy,z,0.3,1"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (LOG, "--tiebreak Faults:asc --where Heat!=y"),
        (LOG, "--time When --every day"),
        (LOG, "--time When --every day --span 2 --ties first"),
        (LOG, "--round Heat --rounds 1 --ties dense"),
        (LOG, "--mode best --order asc --cap 2"),
        ("Team,Round 1,Round 2\nOwls,,3\nBats,1,1\n", "--score Round*"),
        ("Home,Result,Away\nSales,2-1,Dev\nDev,0-0,Ops\n", ""),
        ("Bib,Name,Time\n11,Sam,17:42\n12,Ana,17:05.5\n", "--name Name"),
        ('[{"rank": 1, "player": "ana", "score": 3, "data": {"car": 7}}]', ""),
    ],
    ids=range(9),
)
def test_it_prints_what_a_board_would_show(ranktop, blocking, tmp_path, content, options):
    (path := tmp_path / "results").write_text(content, "utf-8")
    ranktop("import", "b", path, *options.split())
    headings = re.search(r"RANK +(\S+)(?: +(NAME))?", ranktop("show", path, *options.split()).stdout).groups()
    blocking.board("b").create(headings=list(filter(None, headings)))
    for form in ("table", "json"):
        on_the_board = ranktop("watch", "b", "--format", form).stdout
        assert ranktop("show", path, *options.split(), "--format", form).stdout == on_the_board


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        ("name,points\n", "", "no rows with a score"),
        ("name,points\nana,9e15\nana,9e15\n", "", "the total of 'ana' would pass"),
        ("name,points\nana,1\n", "--ends 2020-01-01", "has ended"),
        ("bib,name,points\n1,ana,1\n", "--name name --profiles user:", "an application's own hashes"),
    ],
)
def test_printing_refuses_what_a_board_would(ranktop, tmp_path, content, options, said):
    (path := tmp_path / "results").write_text(content)
    assert said in ranktop("show", path, *options.split(), status=1).stderr


def test_a_cap_keeps_the_best_of_the_whole_file(ranktop, tmp_path):
    (path := tmp_path / "day.csv").write_text("name,points\nana,9\nbo,7\ncy,5\nana,1\n")
    printed = ranktop("show", path, "--mode=set", "--cap=2", "--format=csv").stdout
    assert printed.split()[1:] == ["1,bo,7", "2,cy,5"]


def test_groups_and_leagues_are_printed_with_their_names(ranktop, tmp_path):
    (path := tmp_path / "day.csv").write_text("Team,Group,Points\nOwls,A,6\nCats,A,1\nBats,B,4\n")
    printed = ranktop("show", path, "--split", "Group", "--top", 1, "--format", "csv").stdout
    assert printed.split() == ["board,rank,player,score", "day:A,1,Owls,6", "day:B,1,Bats,4"]
    printed = ranktop("show", path, "--leagues", "low,high", "--top", 1, "--format", "csv").stdout
    assert printed.split()[1:] == ["day/low,1,Owls,6", "day/hall,1,Owls,6"]


def test_a_freeze_holds_each_save_until_space_reveals_it(tmp_path):
    (path := tmp_path / "quiz.csv").write_text("Team,Points\nOwls,6\nBats,4\n")
    with Terminal("show", str(path), "--edit") as terminal:
        terminal.shows("Top 2 of 2", "z freeze")
        terminal.press("z")
        terminal.shows("frozen")
        path.write_text("Team,Points\nOwls,555\nBats,777\n")
        terminal.shows("2 waiting")
        path.write_text("Team,Points\nOwls,555\nBats,777x\n")
        assert "777" not in terminal.shows("Not updated", "cell B3")
        # Matches need a new board, which would lack the frozen standings.
        path.write_text("Home,Result,Away\nOwls,888-1,Bats\n")
        assert not re.search("555|777|888", terminal.shows("waits until the freeze is over", "2 waiting"))
        terminal.press(" ")
        assert "555" not in terminal.shows("1 waiting", "777")
        terminal.press(" ")
        until(lambda: "888" in (text := terminal.text()) and "Not updated" not in text)


def test_space_with_nobody_waiting_leaves_the_board_frozen(tmp_path):
    (path := tmp_path / "quiz.csv").write_text("Team,Points\nOwls,6\nBats,4\n")
    with Terminal("show", str(path), "--edit") as terminal:
        terminal.shows("Top 2 of 2", "z freeze")
        terminal.press("z")
        terminal.shows("frozen")
        path.write_text("Team,Points\nOwls,555.5\nBats,777x\n")
        terminal.shows("Not updated")
        terminal.press(" ")
        terminal.shows("Nobody")
        path.write_text("Team,Points\nOwls,555.5\nBats,777\n")
        until(lambda: "Not updated" not in terminal.text())
        assert not re.search("555|777", terminal.shows("2 waiting"))


def test_z_freezes_every_group_and_ends_the_freeze_of_all(tmp_path):
    (path := tmp_path / "day.csv").write_text("Team,Group,Points\nOwls,A,6\nBats,B,4\n")
    with Terminal("show", str(path), "--edit", "--split", "Group") as terminal:
        terminal.shows("Owls", "z freeze")
        terminal.press("z")
        terminal.shows("frozen")
        path.write_text("Team,Group,Points\nOwls,A,555.5\nBats,B,777\n")
        terminal.shows("1 waiting")
        terminal.press("\t")
        assert "777" not in terminal.shows("Bats", "1 waiting")
        terminal.press("z")
        terminal.shows("Reveal all 2 waiting")
        terminal.press("y")
        terminal.shows("777")
        terminal.press("\t")
        terminal.shows("555.5")


@pytest.mark.parametrize(
    ("owls", "status", "said"),
    [
        ("6,7,31", 0, "cell D2, line 2: 'Total' is not the sum of 'Music', 'Sport'"),
        ("6o,7,13", 1, "cell B2, line 2: '6o' is not"),
    ],
)
def test_the_one_row_that_does_not_add_up_is_named(ranktop, tmp_path, owls, status, said):
    (sheet := tmp_path / "quiz.csv").write_text(f"Team,Music,Sport,Total\nOwls,{owls}\nBats,9,5,14\nCats,1,2,3\n")
    assert said in ranktop("show", sheet, status=status).stderr
