"""The line that says how a table is scored."""

import html
import re
import subprocess
import zipfile

import pytest

from leaderboard import Rules
from ranktop.following.files import Follower
from ranktop.results.captions import Origin, caption
from ranktop.results.choices import Choices
from tests.support.terminal import RANKTOP

QUIZ = "Team,Joker,R1,R2,R3,Off by\nOwls,R1,5,6,7,2\nBats,R2,7,6,5,1\n"
RACE = "Runner,Club,Net time\nana,Ash,0:19:58\nbo,Ash,0:21:00\n"
SERIES = "Race,Runner,Time\n" + "".join(f"{race},ana,0:19:58\n{race},bo,0:21:00\n" for race in "xyz")
LEAGUE = "Home,Result,Away\nAsh,2-1,Birch\n"
MARKUP = "<b>*x*\x1b"


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (path := tmp_path / "event.csv").write_text(content)
        return str(path)

    return saved


@pytest.mark.parametrize(
    ("content", "options", "lines"),
    [
        (QUIZ, ["--joker", "none", "--tiebreak", "Off by:asc"], ["Highest total of 3 rounds wins; ties go to Off by."]),
        (
            QUIZ,
            "--score R? --joker Joker --rounds 2",
            ["Highest total of the best 2 of 3 rounds wins; a joker doubles its round."],
        ),
        ("Player,Strokes\nana,78\nbo,94\n", "--order asc", ["Lowest Strokes wins."]),
        ("Name,Points\nana,1\nana,2\n", "--ties first", ["Highest total Points wins; ties follow the file's order."]),
        (RACE + "bo,Ash,0:20:00\n", "", ["Fastest Net time wins; each player's best counts."]),
        (
            RACE,
            "--team Club --team-score nth:2",
            [
                "'Overall': Fastest Net time wins.",
                "'Teams': A team scores what its 2nd member does; fastest Net time wins.",
            ],
        ),
        (
            SERIES,
            "--points 10,8,6,4 --rounds 2",
            ["Points by place (10, 8, 6…), best 2 of 3 races count; fastest Time wins a race."],
        ),
        (
            LEAGUE,
            "--tiebreak head-to-head",
            ["3 points for a win, 1 for a draw; ties go to head-to-head, then goal difference, then goals scored."],
        ),
        ("White,Result,Black\nana,1-0,bo\n", "", ["1 point for a win, ½ for a draw."]),
        ("Name,J1,J2\nana,1,2\n", "--judges J?", ["Highest judges' average wins."]),
        (LEAGUE, "--scoring elo:k=20", ["Highest Elo rating wins; everyone starts at 1500, and K is 20."]),
        (
            "Name,J1,J2,J3\nana,1,2,3\n",
            "--judges J? --trim 1 --precision 1",
            ["Highest score wins; a score is the judges' average without the highest and lowest."],
        ),
        (
            "Team,Problem,Verdict,Minute\na,A,AC,5\n",
            "--scoring icpc",
            [
                "Most problems solved wins; a rejection costs 20 minutes; "
                "ties go to penalty, then the earlier last accept."
            ],
        ),
    ],
    ids=lambda value: "",
)
def test_a_printed_table_says_it_once(ranktop, saved, content, options, lines):
    notes = ranktop("show", saved(content), *(options.split() if isinstance(options, str) else options)).stderr
    assert [line for line in notes.splitlines() if re.search(r"\bwins?\b", line) and ".csv" not in line] == lines


@pytest.mark.parametrize(
    ("rules", "choices", "line"),
    [
        (Rules(tiebreak=("own place:asc",)), {}, "Highest score wins; ties follow the file's places"),
        (Rules(ties="dense"), {"average": True}, "Highest average score wins; no place is skipped after a tie"),
        (
            Rules(matches=(3, 2, 1, 0), tiebreak=("won",)),
            {},
            "3 points for a win, 2 for an overtime win, 1 for an overtime loss; ties go to matches won",
        ),
    ],
)
def test_other_rules_in_words(rules, choices, line):
    assert caption(rules, Origin(choices=Choices(**choices)), has_repeats=False) == line


def test_only_a_finished_table_stores_it(ranktop, saved, blocking):
    line = "Fastest time wins; each player's best counts"
    assert ranktop("import", "race", saved(RACE)).stderr.count("Fastest Net time wins") == 1
    assert blocking.board("race").rules().caption is None
    assert line in ranktop("export", "race", "--format", "md").stdout
    assert ranktop("import", "xc", saved(RACE), "--category", "Club").stderr.count("Fastest Net time wins") == 1
    assert blocking.board("xc:Ash").rules().caption == "Fastest Net time wins"
    assert blocking.view(order="desc").board("xc").info().rules.caption is None


def test_handouts_have_it_as_text(ranktop, saved, tmp_path):
    arguments = "show", saved(f"Name,{MARKUP}\nana,2\nbo,1\n"), "--format"
    assert f"<p>Highest {html.escape('<b>*x*')}␛ wins</p>" in ranktop(*arguments, "html").stdout
    assert r"Highest \<b\>\*x\*␛ wins" in ranktop(*arguments, "md").stdout
    (path := tmp_path / "handout.xlsx").write_bytes(subprocess.check_output([RANKTOP, *arguments, "xlsx"]))
    assert "Highest &lt;b&gt;*x*␛ wins" in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").decode()
    assert ranktop("show", path, "--format", "csv").stdout.split()[1:] == ["1,ana,2", "2,bo,1"]


@pytest.mark.parametrize("as_table", [False, True])
def test_show_stores_it_and_a_freeze_gives_no_round_away(blocking, saved, as_table):
    rows, board = "Team,Round,Points\nOwls,a,5\nOwls,b,6\n", blocking.board("b")
    choices = Choices(round="Round", as_table=as_table, may_freeze=True)
    follower = Follower(blocking, "b", [saved(rows)], choices, {}, is_private=True)
    assert "wins" not in " ".join(follower.start().notes)
    assert board.rules().caption == "Highest total of 2 rounds wins"
    board.freeze()
    saved(rows + "Owls,c,7\n")
    follower.start()
    assert board.rules().caption == f"Highest total of {2 if as_table else 'all'} rounds wins"
    follower.tables.unfreeze() if as_table else board.unfreeze()
    follower.start()
    assert board.rules().caption == "Highest total of 3 rounds wins"
