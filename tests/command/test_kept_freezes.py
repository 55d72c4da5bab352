"""A freeze that is resumed shows what it would have shown without the restart."""

import os
import random
from dataclasses import replace

import pytest

from leaderboard import ConflictError, Server
from ranktop.following import files, kept_freezes, saves
from ranktop.following.copies import sources_of
from ranktop.following.freezing import EventFollower
from ranktop.results.choices import Choices, Condition
from tests.command import test_following_sums as sums
from tests.command import test_fresh_start as stories


@pytest.fixture(autouse=True)
def without_waits(monkeypatch):
    monkeypatch.setattr(saves, "POLL_SECONDS", 0.0001)
    for wait in ("_GRACE_SECONDS", "_RETRY_SECONDS", "_LOST_ROWS_SECONDS"):
        monkeypatch.setattr(files, wait, 0)


class Show:
    """Stands for one process. Its boards are those of the event `name`."""

    def __init__(self, server, paths, choices=None, rules=None, name="e"):
        self.server, self.name, paths = server, name, list(map(str, paths))
        for board in self.boards().values():
            board.delete()
        self.follower = EventFollower(server, name, paths, replace(choices or Choices(), may_freeze=True), rules or {})
        kept = kept_freezes.find(sources_of(paths, None))
        self.update = self.follower.resume(kept) if kept else self.follower.start()

    def boards(self):
        names = self.server.names([self.name, f"{self.name}:*"])
        return {name.removeprefix(self.name): self.server.board(name) for name in names}

    def take_save(self):
        def take(update):
            if "waiting in case" not in (update.problem or ""):
                self.update = update
                self.follower.stop.set()

        self.follower.stop.clear()
        self.follower.run(take)

    def tables(self, with_rounds, **how):
        found = {key: rows for key, board in self.boards().items() if (rows := board.standings(**how))}
        return stories.summary(found, with_rounds=with_rounds)

    def scores(self):
        return {key: dict(rows) for key, board in self.boards().items() if (rows := board.get_top())}

    def waiting(self):
        return {key: list(found) for key, board in self.boards().items() if (found := board.waiting())}


def sheet_and_editor(server, path, kind, seed):
    if kind not in stories.KINDS:
        evening = sums.Evening(server, path, kind, seed, is_private=True)

        def edit():
            evening.rows.insert(evening.chance.randrange(len(evening.rows)), evening.row())
            evening.rows[evening.chance.randrange(len(evening.rows))] = evening.row()
            evening.write()

        return evening.choices, evening.rules, edit
    story = stories.Story(server, path, stories.KINDS[kind], seed, is_private=True)

    def edit():
        story.draw.choice([story.append, story.append, story.correct, story.delete, story.rename_in_file])()
        story.correct()
        story.write()

    return Choices(**story.kind.choices or {}), story.rules, edit


@pytest.mark.parametrize(
    "kind",
    [
        *("dated best", "totals with jokers", "matches", "groups", "series", "contest"),
        *(
            pytest.param(kind, marks=pytest.mark.long)
            for kind in ("log", "days", "windows", "rounds", "ladder", "flags")
        ),
    ],
)
def test_a_restart_at_any_step_changes_nothing(url, raw, tmp_path, request, kind):
    seeds = os.environ.get("STORIES", "0:30" if request.config.getoption("--long") else "0:1")
    for seed in range(*map(int, seeds.split(":"))):
        raw.flushall()
        with Server(url) as server:
            tell_with_restarts(server, tmp_path / f"{seed}.csv", kind, seed)


def tell_with_restarts(server, path, kind, seed):
    draw, (choices, rules, edit) = random.Random(seed), sheet_and_editor(server, path, kind, seed)
    steady = Show(server, [path], choices, rules)
    # A board that went without its rounds through a freeze gets them back at a restart.
    with_rounds = kind != "totals with jokers"
    for step in ["save", "freeze", "save", "save", *draw.choices(["save", "reveal", "reveal", "freeze"], k=6)]:
        if step == "save":
            edit()
            steady.take_save()
        elif step == "freeze":
            steady.follower.freeze()
        elif waiting := steady.waiting():
            steady.follower.reveal("e" + draw.choice(sorted(waiting)))
        assert bool(kept_freezes.folders_of(sources_of([str(path)], None))) == steady.follower.tables.is_frozen
        if steady.follower.tables.is_frozen:
            restarted = Show(server, [path], choices, rules, "again")
            assert restarted.tables(with_rounds) == steady.tables(with_rounds), (seed, step)
            if not steady.update.problem:
                assert restarted.tables(with_rounds, unfrozen=True) == steady.tables(with_rounds, unfrozen=True), (
                    seed,
                    step,
                )


DAY = "Team,Group,Points\nOwls,A,6\nBats,A,4\nBats,B,1\n"
LATER = "Team,Group,Points\nOwls,A,60\nBats,A,40\nBats,B,10\nCats,C,99\n"
SPLIT = Choices(split="Group")


@pytest.fixture
def day(blocking, tmp_path):
    """A sports day, frozen, with one of the Bats' two results revealed."""
    (path := tmp_path / "day.csv").write_text(DAY)
    show = Show(blocking, [path], SPLIT)
    show.follower.freeze()
    path.write_text(LATER)
    show.take_save()
    assert show.follower.reveal("e:B") == "Bats"
    return path, show


@pytest.mark.parametrize(
    ("choices", "rules", "scores"),
    [
        (SPLIT, {"order": "asc"}, {":A": {"Owls": 6, "Bats": 4}, ":B": {"Bats": 10}}),
        (replace(SPLIT, as_table=True), {}, {":A": {"Owls": 6, "Bats": 4}, ":B": {"Bats": 10}}),
        (Choices(), {"mode": "add"}, {"": {"Owls": 6, "Bats": 5}}),
        (Choices(player="Group"), {"mode": "add"}, {"": {"A": 10, "B": 1}}),
    ],
)
def test_other_options_show_no_held_result(blocking, day, choices, rules, scores):
    assert Show(blocking, [day[0]], choices, rules, "other").scores() == scores


@pytest.mark.parametrize("as_table", [False, True])
def test_a_table_that_has_only_held_results_is_frozen_too(blocking, day, as_table):
    choices = Choices(where=[Condition("Group", "=", "C")], as_table=as_table)
    show = Show(blocking, [day[0]], choices, name="other")
    assert (show.scores(), show.waiting()) == ({}, {"": ["Cats"]})


def test_a_group_that_has_been_revealed_holds_its_next_result(day):
    path, show = day
    assert not show.boards()[":B"].info().frozen
    path.write_text(LATER.replace("10", "11"))
    show.take_save()
    assert show.scores()[":B"] == {"Bats": 10}
    assert show.waiting() == {":A": ["Bats", "Owls"], ":B": ["Bats"], ":C": ["Cats"]}


def test_a_file_that_joins_during_the_freeze_is_held_in_any_order_and_alone(blocking, tmp_path):
    (first := tmp_path / "a.csv").write_text("Team,Points\nOwls,6\n")
    Show(blocking, [first], rules={"mode": "add"}).follower.freeze()
    (second := tmp_path / "b.csv").write_text("Team,Points\nOwls,50\n")
    (link := tmp_path / "link.csv").symlink_to(first)
    assert Show(blocking, [second, link], rules={"mode": "add"}).scores() == {"": {"Owls": 6}}
    alone = Show(blocking, [second])
    assert (alone.scores(), alone.waiting()) == ({}, {"": ["Owls"]})


def test_the_freeze_keeps_the_save_on_show_and_its_columns(blocking, tmp_path):
    (path := tmp_path / "a.csv").write_text("Team,Alpha\nOwls,6\nBats,9\n")
    show = Show(blocking, [path])
    path.write_text("Team,Alpha,Beta\nOwls,6,30\nBats,9,17\n")
    show.take_save()
    path.write_text("Team,Alpha,Beta\nOwls,66,30\nBats,99,17\n")
    show.follower.freeze()
    path.write_text("")
    again = Show(blocking, [path], name="again")
    assert (again.scores(), again.waiting()) == ({"": {"Owls": 6, "Bats": 9}}, {})
    assert "half written" in again.update.problem


def test_two_at_once_neither_publish_nor_overwrite_the_other(blocking, tmp_path):
    (path := tmp_path / "a.csv").write_text("Team,Points\nOwls,6\nBats,4\n")
    host, earlier = Show(blocking, [path]), Show(blocking, [path], name="earlier")
    host.follower.freeze()
    path.write_text("Team,Points\nOwls,60\nBats,40\n")
    for each in (host, earlier):
        each.take_save()
    assert earlier.scores() == {"": {"Owls": 6, "Bats": 4}}
    with pytest.raises(ConflictError, match="has frozen these files"):
        earlier.follower.freeze()
    later = Show(blocking, [path], name="later")
    host.follower.reveal("e")
    with pytest.raises(ConflictError, match="has gone on"):
        later.follower.reveal("later")
    host.follower.reveal("e")
    with pytest.raises(ConflictError, match="ended elsewhere"):
        later.follower.reveal("later")
    earlier.take_save()
    assert earlier.scores() == {"": {"Owls": 60, "Bats": 40}}


def test_a_step_that_cannot_be_written_is_not_shown_and_leaves_the_record_whole(blocking, day):
    path, show = day
    before = show.scores()
    (kept_freezes.find(sources_of([str(path)], None)).folder / "draft").mkdir()
    with pytest.raises(ConflictError, match="cannot be written"):
        show.follower.reveal("e:A")
    assert show.scores() == Show(blocking, [path], SPLIT, name="again").scores() == before
    assert show.follower.unfreeze() == 3
    assert not kept_freezes.folders_of(sources_of([str(path)], None))


def test_a_revealed_team_stays_revealed_and_is_no_player_of_its_name(blocking, tmp_path):
    (path := tmp_path / "a.csv").write_text("Name,Club,Points\nana,Ash,1\nAsh,Elm,2\n")
    clubs = Choices(player="Name", team="Club", as_table=True)
    show = Show(blocking, [path], clubs)
    show.follower.freeze()
    path.write_text("Name,Club,Points\nana,Ash,10\nAsh,Elm,20\n")
    show.take_save()
    assert show.follower.reveal("e:teams") == "Ash"
    assert Show(blocking, [path], clubs, name="again").scores()[""] == {"ana": 10, "Ash": 2}
    assert Show(blocking, [path], Choices(player="Name"), name="plain").scores()[""] == {"ana": 1, "Ash": 2}
