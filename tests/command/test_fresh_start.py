"""A followed file gives what a fresh start gives, through any saves, renames, undos, freezes and restarts.

A story is told by its seed. With --long there are more and longer ones; STORIES=100:200 chooses the seeds.
"""

import os
import random
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

import pytest
from click import ClickException

from leaderboard import ConflictError, Server
from ranktop.following import files, saves
from ranktop.results import groups
from ranktop.results.choices import Choices
from ranktop.results.rules import Plan
from ranktop.results.standings import Standings

NAMES = ["Ana", "Bo", "Cy", "Zoë", "[b]Di"]
SCORES = [0, 0.1, 0.2, 0.3, 1.5, 1.5, 7, 7, 300, -1.5]
THIRDS = [1 / 3, 2 / 3, 2 / 3, -2 / 3, 0.1, 2, 300]
NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(days=1)


class Kind(NamedTuple):
    columns: str
    rules: dict
    choices: dict | None = None


DATED = {"time": "When"}
KINDS = {
    "log": Kind("Team,Points", {}),
    "log with values": Kind("Team,Points,Faults", {"tiebreak": ["Faults:asc"]}),
    "log of thirds": Kind("Team,Points", {"title": "Thirds"}),
    "last score": Kind("Team,Points", {"mode": "set"}),
    "lowest score": Kind("Team,Points", {"mode": "best", "order": "asc"}),
    "best under a cap": Kind("Team,Points", {"mode": "best", "cap": 2}),
    "last under a cap": Kind("Team,Points", {"mode": "set", "cap": 2}),
    "log in order of dates": Kind("When,Team,Points", {}),
    "best in order of dates": Kind("When,Team,Points", {"mode": "best"}),
    "dated log": Kind("When,Team,Points", {}, DATED),
    "dated best": Kind("When,Team,Points", {"mode": "best"}, DATED),
    "dated last": Kind("When,Team,Points", {"mode": "set"}, DATED),
    "days": Kind("When,Team,Points", {"every": "day"}, DATED),
    "windows": Kind("When,Team,Points", {"every": "day", "span": 2, "ties": "dense"}, DATED),
    "log of rounds": Kind("Team,Heat,Points", {"mode": "add"}, {"round": "Heat"}),
    "dated rounds": Kind("When,Team,Heat,Points", {}, {"round": "Heat", **DATED}),
    "rounds": Kind("Team,Round 1,Round 2,Round 3", {}),
    "best two rounds": Kind("Team,Round 1,Round 2,Round 3", {"rounds": 2}),
    "rounds and a tie-break": Kind("Team,Round 1,Round 2,Faults", {"tiebreak": ["Faults:asc"]}),
    "totals with jokers": Kind("Team,Music,Sport,Total", {}),
    "matches": Kind("Home,Result,Away", {}),
    "dated matches": Kind("When,Home,Result,Away", {}, DATED),
    "matches in rounds": Kind("Heat,Home,Result,Away", {"mode": "add"}, {"round": "Heat"}),
    "groups": Kind("Group,Team,Points", {}, {"split": "Group"}),
    "groups with jokers": Kind("Group,Team,Music,Sport,Total", {}, {"split": "Group"}),
}


class Story:
    def __init__(self, server, path, kind, seed, *, is_private):
        self.server, self.path, self.kind, self.is_private = server, path, kind, is_private
        self.draw, self.columns = random.Random(f"{kind}{seed}"), kind.columns.split(",")
        self.rules = {"ties": self.draw.choice(["shared", "dense", "first", "first"]), **kind.rules}
        # Two equal rows of a dated log would be a question.
        self.rules = {"mode": "add", **self.rules} if kind.columns == "When,Team,Points" else self.rules
        self.rules |= {"history": "all"} if self.draw.random() < 0.6 and "cap" not in self.rules else {}
        self.has_a_row_each = "Points" not in self.columns and "Result" not in self.columns
        self.names, self.rows, self.told = list(NAMES), [], []
        self.bonuses = Counter()
        """The scores from elsewhere, by board and player."""
        self.renames = []
        """Those that the board has had, and the file has not."""
        self.shown = None
        for _ in range(3):
            self.append()
        self.write()

    def follower(self, board, *, is_private):
        choices = Choices(**self.kind.choices or {})
        return files.Follower(self.server, board, [str(self.path)], choices, self.rules, is_private=is_private)

    def start(self):
        self.following = self.follower("b", is_private=self.is_private)
        self.following.start()
        self.started = datetime.now(UTC)

    def boards(self, name="b"):
        return [self.server.board(each) for each in self.server.names([name, f"{name}:*"])]

    def tables(self, name="b", **how):
        """Each table's rows, by the group and the season."""
        found = {}
        for board in self.boards(name):
            for back in range(4 if "every" in self.rules else 1):
                if entries := (board.season(-back) if back else board).standings(**how):
                    found[board.name.removeprefix(name), back] = entries
        return found

    def printed(self):
        """The current tables, as `show` works them out with no server."""
        choices = Choices(**self.kind.choices or {}, prefers_rounds=True, is_followed=True)
        plan = partial(Plan.new, given=self.rules, now=time.time())
        boards = groups.read("b", [str(self.path)], choices, self.rules, plan, lambda _: None).boards
        return {(each.plan.board[1:], 0): entries for each in boards if (entries := Standings(each).current().entries)}

    # The file.

    def cell(self, column):
        choice = self.draw.choice
        if column == "When":
            return f"{NOON - timedelta(days=choice([0, 1]), minutes=choice(range(5))):%Y-%m-%d %H:%M}"
        options = {"Result": ["0-0", "1-0", "1-1", "0-2"], "Heat": "xy", "Group": "AB", "Faults": [0, 1]}
        # A rolling window does not tell a total of 0 from no score.
        options |= {"Points": SCORES[1:-1] if "span" in self.rules else SCORES, "Total": [0] * 5 + [1.5]}
        # A team with no round yet has a Total of 0, and is listed only where the totals are read.
        options["Music"] = SCORES[:-2]
        if self.rules.get("title") == "Thirds":
            options["Points"] = THIRDS
        return choice(options.get(column, [*SCORES[:-2], ""]))

    def append(self):
        used = {row["Team"] for row in self.rows} if self.has_a_row_each else ()
        if free := [name for name in self.names if name not in used]:
            row = {column: self.cell(column) for column in self.columns}
            row |= zip(("Home", "Away"), self.draw.sample(free, 2), strict=True) if "Home" in row else {}
            self.rows.append(row | ({} if "Home" in row else {"Team": self.draw.choice(free)}))

    def pick_a_row(self):
        """If a player left the file after a rename on the board, the new name would be one that the file never had."""
        renamed = {old for old, _ in self.renames}
        return self.draw.choice([row for row in self.rows if renamed.isdisjoint(row.values())] or [{}])

    def correct(self):
        column = self.draw.choice([each for each in self.columns if each not in ("Team", "Home", "Away")])
        self.pick_a_row()[column] = self.cell(column)

    def delete(self):
        if len(self.rows) > 2 and (row := self.pick_a_row()):
            self.rows.remove(row)

    def move(self):
        self.rows.append(self.rows.pop(self.draw.randrange(len(self.rows))))

    def pick_a_rename(self):
        """A new name, or where rows add up, sometimes that of another player."""
        old, new = self.draw.sample(self.names, 2)
        return old, new if "Points" in self.columns and self.draw.random() < 0.4 else f"{old}{len(self.told)}"

    def rename_in_file(self, old=None, new=None):
        old, new = (old, new) if old else self.pick_a_rename()
        self.names = list(dict.fromkeys(new if name == old else name for name in self.names))
        self.names += [f"New{len(self.told)}"] * (len(self.names) < len(NAMES))
        self.rows = [{column: new if cell == old else cell for column, cell in row.items()} for row in self.rows]

    def write(self):
        def text(row, column):
            """A row's own Total is its joker."""
            rounds = (row["Music"] or 0, row["Sport"] or 0) if column == "Total" else None
            return str(round(sum(rounds) + row["Total"], 6) if rounds else row[column])

        lines = [",".join(text(row, column) for column in self.columns) for row in self.rows]
        self.told.append(" / ".join(lines))
        self.path.write_text("\n".join([self.kind.columns, *lines, ""]), "utf-8")

    # What people do.

    def save(self):
        for _ in range(self.draw.randint(1, 2)):
            edits = [self.append, self.append, self.correct, self.correct, self.delete, self.move]
            self.draw.choice(edits + [self.rename_in_file] * (not self.renames))()
        if self.renames and self.draw.random() < 0.7:
            self.rename_in_file(*self.renames.pop())
        self.write()
        self.following.stop.clear()
        self.following.run(self.take_report)
        self.check(self.problem)

    def take_report(self, report):
        if "waiting in case" not in (report.problem or ""):
            self.following.stop.set()
            self.problem = report.problem

    def freeze_or_reveal(self):
        if self.shown is None:
            self.shown = self.tables()
            for board in self.boards():
                board.freeze()
            return
        true, self.shown = self.tables(unfrozen=True), None
        for board in self.boards():
            while board.rules().frozen:
                board.reveal()
        assert summary(self.tables()) == summary(true)

    def undo(self):
        board = self.draw.choice(self.boards())
        with suppress(ConflictError):
            last = board.last_write() if board.rules().history else []
            # A follower knows nothing of a player whom the file had lost before it started.
            if last and not any(each.mode == "retract" and each.received < self.started for each in last):
                held = {each.id: each for each in board.history(unfrozen=True)}
                last = [held.get(each.id, each) for each in board.void(last)]
                self.told.append(f"undid {[(each.player, each.mode, each.amount) for each in last]}")
                self.bonuses.subtract((board.name[1:], each.player) for each in last if each.amount == 1000)
                self.shown = self.shown and self.tables()

    def rename_on_board(self):
        names = self.pick_a_rename()
        # Merging two accounts can begin their history anew, which hides an undo that no save has seen yet.
        if self.shown is None and not self.renames and (self.is_in_step or names[1] not in self.names):
            self.renames.append(names)
            self.told.append(names)
            for board in self.boards():
                seasons = [board.season(-back) for back in range(4)] if "every" in self.rules else [board]
                if any(each.entry(names[0]) for each in seasons):
                    board.rename(*names)
                self.bonuses[board.name[1:], names[1]] += self.bonuses.pop((board.name[1:], names[0]), 0)

    def score_from_elsewhere(self):
        board = self.draw.choice(self.boards())
        rules = board.rules()
        if not (rules.every or self.renames):
            adds_up = rules.rounds == "all" or (rules.mode == "add" and not rules.rounds)
            player = self.draw.choice(self.names) if adds_up else "Guest"
            board.submit(player, 1000, round=rules.rounds and "Bonus", mode="add")
            self.told.append((board.name, player))
            self.bonuses[board.name[1:], player] += 1

    def restart(self):
        """A restart keeps the players whom the file lacks, so it comes only when the board is in step."""
        if self.is_in_step and not (self.renames or +self.bonuses):
            self.told.append("restart")
            self.start()
            self.check(None)

    def tell(self, length):
        steps = [self.save] * 5 + [self.freeze_or_reveal]
        steps += [] if self.is_private else [self.undo, self.rename_on_board, self.score_from_elsewhere, self.restart]
        if "cap" in self.rules:
            # A rename, or a score from elsewhere, changes who drops off.
            steps = [self.save] * 5 + [self.restart] * (not self.is_private)
        self.start()
        self.check(None)
        for step in self.draw.choices(steps, k=length):
            self.told += [step.__name__] * (step == self.freeze_or_reveal)
            self.is_in_step &= step != self.undo
            if self.boards():
                step()

    def check(self, problem):
        self.is_in_step = False
        if self.shown is not None:
            assert summary(self.tables()) == summary(self.shown)
        for board in self.boards("fresh"):
            board.delete()
        try:
            self.follower("fresh", is_private=True).start()
        except ClickException:
            assert problem or not self.is_private
            return
        assert problem is None
        found, fresh, self.is_in_step = self.tables(unfrozen=True), self.tables("fresh"), True
        assert summary(self.printed()) == summary({key: table for key, table in fresh.items() if not key[1]})
        if not (self.renames or +self.bonuses):
            same_columns = "Total" not in self.columns or (self.is_private and self.shown is None)
            assert summary(found, with_rounds=same_columns) == summary(fresh, with_rounds=same_columns)
            return
        wanted = scores(fresh, ())
        for (group, player), count in (+self.bonuses).items():
            wanted[group, 0, player] = wanted.get((group, 0, player), 0) + 1000 * count
        heirs = [new for _, new in self.renames]
        assert scores(found, heirs) == pytest.approx({key: n for key, n in wanted.items() if key[2] not in heirs})


def summary(tables, *, with_rounds=True):
    return {
        key: [(e.rank, e.player, e.score, dict(e.values), with_rounds and dict(e.rounds)) for e in entries]
        for key, entries in tables.items()
    }


def scores(tables, left_out):
    return {(*key, e.player): e.score for key, entries in tables.items() for e in entries if e.player not in left_out}


@pytest.mark.parametrize("is_private", [True, False], ids=["show", "import"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.sampled
def test_a_followed_file_gives_what_a_fresh_start_gives(url, raw, tmp_path, monkeypatch, request, kind, is_private):
    monkeypatch.setattr(saves, "POLL_SECONDS", 0.0001)
    for wait in ("_GRACE_SECONDS", "_RETRY_SECONDS", "_LOST_ROWS_SECONDS"):
        monkeypatch.setattr(files, wait, 0)
    is_long = request.config.getoption("--long")
    for seed in range(*map(int, os.environ.get("STORIES", "0:40" if is_long else "0:2").split(":"))):
        raw.flushall()
        with Server(url) as server:
            story = Story(server, tmp_path / "results.csv", KINDS[kind], seed, is_private=is_private)
            try:
                story.tell(16 if is_long else 10)
            except Exception as error:
                error.add_note("\n".join(map(str, [f"seed {seed}, {story.rules}", *story.told])))
                raise
