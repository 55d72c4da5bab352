"""Following a file whose tables are worked out whole, and freezing its results."""

import random
import re

import pytest
from click import ClickException

from ranktop.following.files import Follower
from ranktop.following.freezing import EventFollower
from ranktop.results import groups
from ranktop.results.choices import Choices, Named
from ranktop.results.competitions.competition import tables_of
from tests.support.servers import until
from tests.support.terminal import Terminal

SERIES = Choices(round="Race", points=[5, 3, 1], category=[["Sex"]], team="Club", team_score="best:2", as_table=True)
KINDS = {
    "series": ("Race,Runner,Sex,Club,Time", SERIES, {"rounds": 2, "tiebreak": ["countback"], "mode": "best"}),
    "groups": ("Group,Home,Result,Away", Choices(split="Group", as_table=True), {"tiebreak": ["head-to-head"]}),
    "ladder": ("Group,Home,Result,Away", Choices(scoring="elo", as_table=True), {}),
    "contest": ("Team,Problem,Verdict,Time", Choices(scoring="icpc", as_table=True), {}),
    "flags": ("Team,Problem,Verdict", Choices(scoring="dynamic:decay=3", as_table=True), {}),
}
CELLS = {
    "Race": "xyz",
    "Runner": "abcdef",
    "Sex": "FFM",
    "Club": ["Ash", "Birch", ""],
    "Time": ["0:20:00", "0:20:01", "0:21:00"],
    "Group": "AAB",
    "Home": "abc",
    "Away": "def",
    "Result": ["1-0", "0-0", "0-2"],
    "Team": "abcd",
    "Problem": "AB",
    "Verdict": ["AC", "WA"],
}


class Evening:
    def __init__(self, server, path, kind, seed, *, is_private):
        self.server, self.path, self.chance = server, path, random.Random(f"{kind}{seed}")
        self.header, self.choices, self.rules = KINDS[kind]
        self.rows = [self.row() for _ in range(6)]
        self.write()
        self.follower = (EventFollower if is_private else Follower)(server, "e", [str(path)], self.choices, self.rules)
        self.follower.start()

    def row(self):
        return ",".join(self.chance.choice(CELLS[column]) for column in self.header.split(","))

    def write(self):
        self.path.write_text("\n".join([self.header, *self.rows, ""]))

    def save(self):
        at = self.chance.randrange(len(self.rows))
        self.rows[at : at + self.chance.randrange(2)] = [self.row() for _ in range(self.chance.randint(1, 2))]
        self.write()
        self.follower.start()

    def on_boards(self):
        return {name: entries for name in self.server.names() if (entries := self.server.board(name).standings())}

    def fresh(self):
        found = groups.read("e", [str(self.path)], self.choices, self.rules, None, lambda _: None)
        return {name: table.entries for name, table in tables_of("e", found.competitions).items() if table.entries}

    def waiting(self):
        return {name: found for name in self.server.names() if (found := self.server.board(name).waiting())}


@pytest.mark.parametrize("is_private", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_each_save_gives_what_a_fresh_start_would(blocking, tmp_path, kind, is_private):
    evening = Evening(blocking, tmp_path / "a.csv", kind, 0, is_private=is_private)
    for _ in range(8):
        evening.save()
        assert evening.on_boards() == evening.fresh()


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 20))])
@pytest.mark.parametrize("kind", KINDS)
def test_a_freeze_changes_no_table_until_the_reveal(blocking, tmp_path, kind, seed):
    evening = Evening(blocking, tmp_path / "a.csv", kind, seed, is_private=True)
    before = evening.on_boards()
    evening.follower.freeze()
    for _ in range(4):
        evening.save()
        assert evening.on_boards() == before
    assert evening.waiting()
    while waiting := evening.waiting():
        name = evening.chance.choice(sorted(waiting))
        assert evening.follower.reveal(name) == next(iter(waiting[name]))
        assert next(iter(waiting[name])) not in blocking.board(name).waiting()
    assert evening.on_boards() == evening.fresh()
    assert not any(blocking.board(name).info().frozen for name in blocking.names())


@pytest.mark.parametrize("scoring", ["icpc", "dynamic"])
def test_nothing_that_is_stored_during_a_freeze_tells_a_verdict(blocking, raw, tmp_path, scoring):
    def stored(verdict):
        raw.flushall()
        (path := tmp_path / "a.csv").write_text(
            log := "Team,Problem,Verdict,Time,Year\na,A,AC,0:10:00,1\nb,A,WA,0:20:00,1\n"
        )
        choices = Choices(scoring=scoring, category=[["Year"]], as_table=True)
        follower = Follower(blocking, "e", [str(path)], choices, {}, is_private=True)
        follower.start()
        blocking.board("e").freeze()
        path.write_text(log + "".join(f"{team},{verdict},4:10:00,{year}\n" for team, year in held))
        follower.start()
        boards = map(blocking.board, blocking.names())
        return [(each.rules(), each.standings(unfrozen=True), each.waiting()) for each in boards]

    held = [("b,A", 1), ("b,B", 1), ("a,A", 1), ("c,C", 2)]
    with_accepts = stored("AC")
    assert with_accepts == stored("WA")
    assert [waiting for _, _, waiting in with_accepts] == [{"c": 1, "b": 2, "a": 1}, {"b": 2, "a": 1}, {"c": 1}]


def test_a_freeze_holds_a_new_deduction(blocking, tmp_path):
    (path := tmp_path / "a.csv").write_text("Team,Points\nOwls,5\nBats,4\n")
    stated = [[str(path)], Choices(as_table=True), {}]
    follower = Follower(blocking, "e", *stated, is_private=True)
    follower.start()
    blocking.board("e").freeze()
    found = groups.read(
        "e", stated[0], Choices(as_table=True, adjust=[Named("Owls", "", -2)]), {}, None, lambda _: None
    )
    follower.tables.apply(found.competitions, {})
    assert (blocking.board("e").get_top(1), blocking.board("e").waiting()) == ([("Owls", 5)], {"Owls": 1})
    assert follower.tables.unfreeze() == 1
    assert blocking.board("e").get_top() == [("Bats", 4), ("Owls", 3)]


@pytest.mark.parametrize(
    ("before", "after", "choices", "waiting"),
    [
        ("Pos,Team,Points / 1,a,30 / 2,b,28 / 3,c,25", "Pos,Team,Points / 1,a,30 / -,b,29 / 2,c,25", {}, {"b": 1}),
        ("Home,Result,Away / a,1-0,b", "Home,Result,Away / a,1-0,b / b,½-½,c", {}, {"b": 1, "c": 1}),
        (
            "Race,Pos,Name,Time / 1,1,a,9:00 / 1,2,b,9:01 / 1,3,c,9:02",
            "Race,Pos,Name,Time / 1,1,a,9:00 / 1,2,b,9:01 / 1,3,c,9:02 / 2,1,b,9:00 / 2,2,a,9:00",
            {"round": "Race", "points": [3, 2, 1]},
            {"a": 1, "b": 1},
        ),
        (
            "Home,Result,Away / c,1-0,b / a,,b / a,,c",
            "Home,Result,Away / c,1-0,b / a,,b / a,2-0,c",
            {},
            {"a": 1, "c": 1},
        ),
        (
            "Name,Time / a,9:00 / b,9:01",
            "Name,Time / a,9:00 / b,9:01 / a,9:30 / b,8:00",
            {"as_table": False},
            {"a": 1, "b": 1},
        ),
    ],
    ids=["a guest", "chess", "a dead heat", "a fixture", "a slower time"],
)
def test_a_held_result_shows_only_as_a_mark_on_its_own_players(blocking, tmp_path, before, after, choices, waiting):
    (path := tmp_path / "a.csv").write_text(before.replace(" / ", "\n"), "utf-8")
    follower = Follower(
        blocking, "e", [str(path)], Choices(**{"as_table": True, "may_freeze": True, **choices}), {}, is_private=True
    )
    follower.start()
    shown = (board := blocking.board("e")).standings()
    board.freeze()
    path.write_text(after.replace(" / ", "\n"), "utf-8")
    follower.start()
    assert (board.standings(), board.waiting()) == (shown, waiting)


def test_a_save_that_needs_a_name_in_use_changes_nothing(blocking, tmp_path):
    (path := tmp_path / "a.csv").write_text("Name,Sex,Points\na,F,1\n")
    follower = Follower(blocking, "e", [str(path)], Choices(category=[["Sex"]], as_table=True), {})
    follower.start()
    blocking.board("e:M").submit("other", 1)
    path.write_text("Name,Sex,Points\na,F,2\nb,M,1\n")
    with pytest.raises(ClickException, match="'e:M' takes scores"):
        follower.start()
    assert blocking.board("e").get_top() == [("a", 1)]


def test_an_evening_with_an_event_file(tmp_path):
    (tmp_path / "race1.csv").write_text("Runner,Club,Time\nAna,Ash,20:00\nBo,Birch,21:00\n")
    (event := tmp_path / "summer.toml").write_text(text := 'files = ["race*.csv"]\npoints = [10, 8]\nteam = "Club"\n')
    with Terminal("show", str(event), "--edit") as terminal:
        terminal.shows("summer  ", "Overall", "Teams", "Runner", "Birch")
        event.write_text(text + "teem = 1\n")
        terminal.shows("Not updated", "line 4")
        event.write_text(text + "[adjust]\nBo = 0.5\n")
        terminal.shows("8.5")
        terminal.press("z")
        terminal.shows("rozen")
        (tmp_path / "race2.csv").write_text("Runner,Club,Time\nBo,Birch,19:00\nCy,Ash,20:00\n")
        assert not re.search("race1 +race2", terminal.shows("?1", "2 waiting"))
        for news in ("Cy is now #1", "Bo is now #1"):
            terminal.press(" ")
            terminal.shows(news)
        until(lambda: re.search(r"Bo +Birch +8 +10 +18.5", terminal.text()))
