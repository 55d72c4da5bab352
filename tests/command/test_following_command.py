"""An organiser's evening through the real commands: restarts, freezes, renames and undos beside a followed file."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.servers import until
from tests.support.terminal import RANKTOP, Terminal

TWO_THIRDS = repr(2 / 3)
JOKERS = "Team,Joker,Music,History,Total / Owls,History,5,{},{} / Bats,History,7,{},{}"
SOLVES = "team,points,time / Owls,{},2026-01-01 10:00 / Bats,5,2026-01-01 11:00"
FROZEN_LOGS = [("add", SOLVES.format(5)), ("best", SOLVES.format(4) + " / Owls,5,2026-01-01 10:30")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.csv"


def write(path, rows):
    """The rows are parted by slashes."""
    (aside := path.with_name("aside")).write_text(rows.replace(" / ", "\n") + "\n")
    aside.replace(path)


@pytest.fixture
def follow(url, path):
    """Runs `import b --follow`, and yields a function that saves the file and waits until the save is applied."""

    @contextmanager
    def follow(rows, *options):
        def save(rows=None):
            if rows:
                write(path, rows)
            report = next(line for line in process.stderr if re.match(r"\d\d:\d\d:\d\d", line))
            assert "Not applied" not in report
            return report

        write(path, rows)
        command = [RANKTOP, "import", "b", path, "--follow", "--url", url, *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                save.first = save()
                yield save
            finally:
                process.kill()

    return follow


@pytest.fixture
def top(ranktop):
    return lambda: ranktop("top", "b", "--format", "csv").stdout.split()[1:]


@pytest.mark.parametrize(
    ("header", "ana", "bo", "options"),
    [
        ("p,s", "ana,{}", "bo,2", []),
        ("p,s,when", "ana,{},2026-01-01", "bo,2,2026-01-01", ["--player=p", "--time=when", "--history=all"]),
        ("p,s,heat", "ana,{},x", "bo,2,x", ["--player=p", "--round=heat", "--mode=add"]),
        ("name,points,x", "ana,1,{}", "bo,3,2", ["--tiebreak=x:desc"]),
    ],
    ids=["scores", "dates", "rounds", "values"],
)
def test_a_restart_gives_the_same_sums(follow, ranktop, path, top, header, ana, bo, options):
    rows = " / ".join([header, *[ana.format(TWO_THIRDS)] * 3, bo])
    with follow(rows, *options):
        before = top()
    with follow(rows, *options) as save:
        assert "0 players changed" in save.first
    assert top() == before == ranktop("show", path, *options, "--format", "csv").stdout.split()[1:]
    assert [row[0] for row in before] == ["1", "1"]


def test_rounds_have_the_same_sum_on_a_board_that_began_without_rounds(follow, top):
    with follow("Team,Round 1 / ana,1 / bo,1") as save:
        save(f"Team,Round 1,Round 2,Round 3 / ana,{TWO_THIRDS},{TWO_THIRDS}, / bo,1.333333333333333,, / cy,0.1,0.2,")
    assert top() == ["1,bo,1.333333333333333", "1,ana,1.333333333333333", "3,cy,0.3"]


def test_a_joker_that_is_played_during_a_freeze_wins_the_reveal(follow, ranktop, top):
    with follow(JOKERS.format("", 5, "", 7)) as save:
        ranktop("freeze", "b")
        save(JOKERS.format(9, 23, 5, 17))
        assert top()[0].startswith("1,Bats,7,")
        ranktop("reveal", "b", "--every", "0.01")
    assert top()[0].startswith("1,Owls,23,")


def test_a_rounded_total_counts_as_it_is_beside_a_joker(follow, top):
    with follow(JOKERS.format("", 5, "", 7)) as save:
        save(JOKERS.format(9, 23, TWO_THIRDS, 7.666667))
    assert top()[1].startswith("2,Bats,7.666667,")


@pytest.mark.parametrize(("mode", "later"), FROZEN_LOGS, ids=["corrected", "appended"])
def test_a_frozen_dated_log_is_held_and_then_revealed(follow, ranktop, top, mode, later):
    with follow(SOLVES.format(4), "--ties=first", f"--mode={mode}") as save:
        ranktop("freeze", "b")
        save(later)
        assert top() == ["1,Bats,5", "2,Owls,4"]
        ranktop("reveal", "b", "--every", "0.01")
    assert top() == ["1,Owls,5", "2,Bats,5"]


@pytest.mark.parametrize(
    ("first", "later", "options", "waiting", "winner"),
    [
        (JOKERS.format("", 5, "", 7), JOKERS.format(9, 23, 5, 17), [], 2, r"Owls .*23"),
        *[(SOLVES.format(4), log, ["--ties=first", f"--mode={mode}"], 1, r"Owls .*5") for mode, log in FROZEN_LOGS],
    ],
    ids=["joker", "corrected", "appended"],
)
def test_show_holds_such_a_save_until_space_reveals_it(path, first, later, options, waiting, winner):
    write(path, first)
    with Terminal("show", str(path), "--edit", *options) as terminal:
        terminal.shows("Top 2 of 2", "z freeze")
        terminal.press("z")
        terminal.shows("frozen")
        write(path, later)
        for count in range(waiting, 0, -1):
            assert "Not updated" not in terminal.shows(f"{count} waiting")
            terminal.press(" ")
        until(lambda: re.search(rf"(?m)^\W*1 (▲1)? +{winner}", terminal.text()))


@pytest.mark.parametrize("options", [[], ["--history=all"], ["--ties=first"]], ids=str)
def test_a_rename_on_the_board_and_then_in_the_file_counts_once(follow, ranktop, top, options):
    with follow("name,points / a,500 / bo,1 / a,10", *options) as save:
        ranktop("rename", "b", "a", "Ana")
        save("name,points / Ana,500 / bo,1 / Ana,10")
    assert top() == ["1,Ana,510", "2,bo,1"]


@pytest.mark.parametrize(("later", "total"), [(" / b,30", 50), ("", 20), (" / b,300 / b,1", 321)])
def test_a_row_that_was_undone_counts_as_the_next_save_has_it(follow, ranktop, top, later, total):
    with follow("name,points / b,20", "--history=all") as save:
        save("name,points / b,20 / b,300")
        ranktop("undo", "b")
        save("name,points / b,20" + later)
    assert top() == [f"1,b,{total}"]
