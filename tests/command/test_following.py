"""`import --follow`. Most of these run the follower in this process, and wait for its reports."""

import os
import queue
import signal
import subprocess
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from click import ClickException

from leaderboard import Server
from ranktop.event_file import read as read_event_file
from ranktop.following import files, pipe
from ranktop.following.copies import EventFile
from ranktop.following.mirror import SeasonEndedError
from ranktop.following.saves import Saves
from ranktop.results.choices import Choices
from tests.support.servers import turn_season, until
from tests.support.terminal import RANKTOP
from tests.support.workbooks import workbook

DAYS = [str(datetime.now(UTC).date() - timedelta(days=back)) for back in range(5)]
QUIZ = "Team,Round 1,Round 2\nOwls,6,7\nBats,9,\n"
JOKERS = "Team,Joker,Music,History,Total\nOwls,History,5,{},{}\nBats,History,7,{},{}\n"
SOLVES = "team,points,time\na,{},2026-01-01 10:00\nb,5.5,2026-01-01 11:00\n"


@pytest.fixture
def follow(blocking, tmp_path, monkeypatch):
    """Yields a function that saves the file, and returns the follower's next report."""
    monkeypatch.setattr(files, "_GRACE_SECONDS", 0)
    monkeypatch.setattr(files, "_RETRY_SECONDS", 0.05)
    path = tmp_path / "results"

    def write(content):
        (aside := tmp_path / "aside").write_bytes(content if isinstance(content, bytes) else content.encode())
        aside.replace(path)

    @contextmanager
    def follow(content, given=None, *, server=blocking, replace=False, is_private=False, event_file=None, **choices):
        write(content)
        settings = {"replace": replace, "is_private": is_private, "event_file": event_file}
        follower = files.Follower(server, "b", [str(path)], Choices(**choices), given or {}, **settings)
        reports = queue.Queue()

        def run():
            try:
                follower.run(reports.put)
            except Exception as error:
                reports.put(error)

        def save(content=None):
            if content is not None:
                write(content)
            return reports.get(timeout=20)

        save.first, save.path = follower.start(), path
        (thread := threading.Thread(target=run)).start()
        try:
            yield save
        finally:
            follower.stop.set()
            thread.join()

    return follow


@pytest.fixture
def board(blocking):
    return blocking.board("b")


def test_corrections_renames_deletions_and_new_rounds(follow, board):
    with follow(QUIZ) as save:
        assert save(QUIZ.replace("9,", "9,5")).changed == 1
        assert board.get_top() == [("Bats", 14), ("Owls", 13)]
        assert len(board.history()) == 4
        save("Team,Round 1,Round 2,Round 3\nNight Owls,6,7,1\nBats,,5,2\n")
        assert [(e.player, dict(e.rounds)) for e in board.page()] == [
            ("Night Owls", {"Round 1": 6, "Round 2": 7, "Round 3": 1}),
            ("Bats", {"Round 2": 5, "Round 3": 2}),
        ]


def test_a_restart_never_adds_twice_and_other_scores_stay(follow, board):
    with follow("name,points\nana,5\nana,2\nbo,1\n") as save:
        board.submit_many([("ana", 100), ("cy", 3)])
        save("name,points\nana,5\nana,3\nbo,1\n")
        assert board.get_top() == [("ana", 108), ("cy", 3), ("bo", 1)]
    with follow("name,points\nana,5\nana,4\nbo,DNF\n") as save:
        assert board.get_top() == [("ana", 9), ("cy", 3)]
        assert any("lacks keep their scores: 'cy'" in note for note in save.first.notes)
    with follow("name,points\nana,1\n", replace=True):
        assert board.get_top() == [("ana", 1)]


def test_a_freeze_holds_every_kind_of_change(follow, board):
    with follow(QUIZ) as save:
        board.freeze()
        save("Team,Round 1,Round 2\nOwls,1,7\nCats,9,2\n")
        assert board.get_top() == [("Owls", 13), ("Bats", 9)]
        board.unfreeze()
        assert board.get_top() == [("Cats", 11), ("Owls", 8)]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (QUIZ.replace("7", "7a"), "'Round 2', cell C2, line 2: '7a'"),
        (QUIZ[:-5], "ends within a line"),
        ("", "is empty"),
        ("Team,Round 1,Round 2\n", "no rows are left"),
        (workbook([["Team"]])[:900], "half written"),
    ],
    ids=range(5),
)
def test_a_bad_save_leaves_the_last_good_standings(follow, board, content, problem):
    with follow(QUIZ) as save:
        assert problem in save(content).problem
        assert board.get_top() == [("Owls", 13), ("Bats", 9)]
        assert save(QUIZ.replace("7", "8")).problem is None
        assert board.get_score("Owls") == 14


@pytest.mark.parametrize("is_private", [False, True])
def test_a_relative_end_stays_when_the_event_file_changes(follow, board, tmp_path, is_private):
    (path := tmp_path / "event.toml").touch()
    changed = [str(tmp_path / "results")], Choices(no_result=["ill"]), {"ends": "2h"}
    event_file = EventFile([str(path)], lambda _: changed)
    with follow(QUIZ, {"ends": "2h"}, is_private=is_private, event_file=event_file) as save:
        end = board.rules().ends
        for score in "89":
            assert save(QUIZ.replace("7", score)).problem is None
            assert board.rules().ends == end


def test_a_save_that_only_looks_half_written_counts_in_the_end(follow, board, monkeypatch):
    monkeypatch.setattr(files, "_LOST_ROWS_SECONDS", 0.05)
    monkeypatch.setattr(files, "_OPEN_LINE_SECONDS", 0)
    with follow("name,points\na,1\nb,2\nc,3\nd,4\n") as save:
        assert "only 2 of 4 rows" in save("name,points\na,1\nb,2\n").problem
        assert save().changed == 2
        assert save("name,points\na,1").problem
        assert save("name,points\na,1").changed == 1
        assert board.get_top() == [("a", 1)]


def test_a_file_that_cannot_be_opened_is_tried_again(follow, board):
    with follow(QUIZ) as save:
        save.path.unlink()
        assert "No such file" in save().problem
        report = save(QUIZ.replace("7", "8"))
        while report.problem:
            report = save()
        assert board.get_score("Owls") == 14


def test_a_lost_reply_counts_once(follow, board, proxy):
    with Server(proxy.url, retry_for=0) as server, follow("name,points\nana,1\n", server=server) as save:
        proxy.lose_at_random(0.2)
        for points in range(2, 6):
            save(f"name,points\nana,{points}\n")
            until(lambda points=points: board.get_score("ana") == points)
        proxy.lose_at_random(0)
        save("name,points\nana,5\nbo,1\n")
        until(lambda: board.get_top() == [("ana", 5), ("bo", 1)])


def test_a_board_that_was_emptied_gets_the_whole_file_again(follow, board):
    with follow("name,points\nana,1\nbo,2\n") as save:
        board.reset()
        save("name,points\nana,1\nbo,3\n")
        assert board.get_top() == [("bo", 3), ("ana", 1)]


def test_a_change_that_a_ban_skipped_is_made_up_for(follow, board):
    with follow("name,points\nana,10\nbo,1\n") as save:
        board.ban("ana")
        assert save("name,points\nana,100\nbo,1\n").changed == 0
        board.unban("ana")
        save("name,points\nana,100\nbo,2\n")
        assert board.get_top() == [("ana", 100), ("bo", 2)]


def test_a_restart_with_dates_never_adds_twice(follow, board):
    rules, header = {"every": "day", "span": 7}, "date,name,steps\n"
    rows = f"{DAYS[4]},bo,1\n{{}},ana,10\n{DAYS[1]},bo,5\n"
    with follow(header + rows.format(DAYS[3]), rules, time="date"):
        pass
    with follow(header, rules, time="date") as save:
        save(header + rows.format(DAYS[2]))
        assert board.get_top() == [("ana", 10), ("bo", 6)]
    with follow(f"{header}{DAYS[1]},bo,5\n", rules, time="date") as save:
        assert any(f"keep their scores: '{DAYS[2]}'" in note for note in save.first.notes)


@pytest.mark.parametrize("is_private", [True, False])
def test_a_joker_during_a_freeze_is_held_and_its_total_counts(follow, board, is_private):
    with follow(JOKERS.format("", 5, "", 7), is_private=is_private) as save:
        board.freeze()
        assert save(JOKERS.format(9, 23, 5, 17)).problem is None
        assert board.get_top() == [("Bats", 7), ("Owls", 5)]
        assert [board.reveal().score for _ in range(2)] == [23, 17]
        assert board.entry("Owls").rounds == {"Music": 5, "History": 9, "Other": 9}


def test_a_restart_after_a_joker_keeps_the_totals(follow, board):
    with follow(JOKERS.format("", 5, "", 7)):
        pass
    with follow(JOKERS.format(9.1, 23.2, 5, 17)) as save:
        assert board.get_top() == [("Owls", 23.2), ("Bats", 17)]
        assert "'Owls' has more than one row" in save(JOKERS.format(9, 23, 5, 17).replace("Bats", "Owls")).problem


@pytest.mark.parametrize("is_private", [True, False])
def test_a_second_round_counts_on_a_board_that_began_without_rounds(follow, board, is_private):
    with follow("Team,Round 1\nOwls,6.5\nBats,9\n", is_private=is_private) as save:
        board.freeze()
        assert save("Team,Round 1,Round 2\nOwls,6.5,7.25\nBats,9,1\n").problem is None
        board.unfreeze()
        assert board.get_top() == [("Owls", 13.75), ("Bats", 10)]


@pytest.mark.parametrize("is_private", [True, False])
@pytest.mark.parametrize(
    ("mode", "later"), [("add", SOLVES.format(5.5)), ("best", SOLVES.format(4) + "a,5.5,2026-01-01 10:30\n")]
)
def test_a_frozen_dated_log_is_held_and_then_takes_its_place_in_time(follow, board, mode, later, is_private):
    with follow(SOLVES.format(4), {"ties": "first", "mode": mode}, is_private=is_private) as save:
        board.freeze()
        assert save(later).problem is None
        assert (board.get_top(), list(board.waiting())) == ([("b", 5.5), ("a", 4)], ["a"])
        assert board.reveal().rank == 1
        assert board.get_top() == [("a", 5.5), ("b", 5.5)]


def test_a_long_tie_is_put_in_the_order_of_its_rows(follow, board):
    names = [f"p{n}" for n in range(2100)]
    with follow("name,points\n" + ",1.5\n".join([*names, ""]), {"ties": "first"}) as save:
        save("name,points\n" + ",1.5\n".join([*reversed(names), ""]))
        assert [entry.player for entry in board.standings()] == names[::-1]
        for points in ("1", "1.5"):
            save("name,points\n" + ",1.5\n".join([*reversed(names), ""]).replace("p777,1.5", f"p777,{points}"))
        assert [entry.player for entry in board.standings()] == names[::-1]


@pytest.mark.parametrize("others", [0, 2500])
@pytest.mark.parametrize("is_in_between", [False, True])
def test_a_rename_on_the_board_and_then_in_the_file_counts_once(follow, board, ranktop, others, is_in_between):
    log = "name,points\n" + "".join(f"p{n},1\n" for n in range(others)) + "a,500\nbo,1\na,10\n"
    with follow(log) as save:
        board.submit("a", -0.5)
        ranktop("rename", "b", "a", "Ana")
        if is_in_between:
            log += "a,2.25\n"
            assert "back since the file has them: 'a'" in save(log).notes[0]
        save(log.replace("\na,", "\nAna,"))
        assert (board.get_score("Ana"), board.get_score("a")) == (509.5 + 2.25 * is_in_between, None)


def test_a_removed_players_rows_can_go_to_another(follow, board):
    with follow("name,points\nAna,7\nAnna,2.5\nbo,1\n") as save:
        board.remove("Anna")
        save("name,points\nAna,7\nAna,2.5\nbo,1\n")
        assert board.get_top() == [("Ana", 9.5), ("bo", 1)]


@pytest.mark.parametrize("bonus", [0, 0.25])
def test_a_row_that_was_undone_and_is_then_corrected_counts_once(follow, board, ranktop, bonus):
    with follow("name,points\nb,20\n", {"history": "all"}) as save:
        if bonus:
            board.submit("b", bonus)
        save("name,points\nb,20\nb,300\n")
        ranktop("undo", "b")
        save("name,points\nb,20\nb,30\n")
        assert board.get_top() == [("b", 50 + bonus)]


def test_a_deduction_stays_when_a_correction_is_of_the_same_size(follow, board):
    with follow("Home,Result,Away\nSales,2-1,Dev\nSales,1-1,Ops\n") as save:
        board.submit("Sales", -1)
        save("Home,Result,Away\nSales,2-1,Dev\nSales,0-1,Ops\n")
        assert (board.get_score("Sales"), board.entry("Sales").values["lost"]) == (2, 1)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Home,Result,Away\nSales,2-1,Dev\n", "'Sales: -1'"),
        ("name,points\nSales,0.1\nSales,3.2\nDev,1\n", "'Sales: 2.3'"),
    ],
)
def test_a_replacement_says_what_it_discards(ranktop, content, said):
    ranktop("import", "office", stdin=content)
    assert "discarded" not in ranktop("import", "office", "--replace", stdin=content).stderr
    ranktop("submit", "office", "Sales", "-1")
    assert f"are discarded (1): {said}." in ranktop("import", "office", "--replace", stdin=content).stderr


def test_a_new_group_joins_the_freeze_and_one_that_goes_stays_until_the_reveal(follow, blocking):
    with follow("name,points,class\nAna,5.5,x\nBo,1,y\n", split="class", is_private=True) as save:
        for group in "xy":
            blocking.board(f"b:{group}").freeze()
        assert save("name,points,class\nAna,5.5,x\nBo,7,z\n").boards == ["b:x", "b:y", "b:z"]
        assert [blocking.board(f"b:{group}").get_top() for group in "yz"] == [[("Bo", 1)], []]
        assert blocking.board("b:z").reveal().score == 7


def test_the_players_stay_in_their_column_when_a_likelier_one_is_added(follow, board):
    with follow("Team,Points\nOwls,3.5\n", is_private=True) as save:
        save("Team,Name,Points\nOwls,Ana,4.5\n")
        assert board.get_top() == [("Owls", 4.5)]


def test_rows_without_dates_stay_in_their_season(follow, board, raw):
    with follow("name,points\nana,1\n", {"every": "1h"}) as save:
        turn_season(raw, "b")
        assert isinstance(save("name,points\nana,2\n"), SeasonEndedError)
        assert board.size() == 0


def test_a_cap_lets_in_whoever_a_correction_makes_room_for(follow, board):
    with follow("name,points\na,1\nb,2\nc,3\n", {"cap": 2, "mode": "best"}) as save:
        save("name,points\na,1\nb,2\nc,0\n")
        assert board.get_top() == [("b", 2), ("a", 1)]


def test_a_cap_lets_in_whoever_a_ban_makes_room_for(follow, board):
    with follow("name,points\na,1\nb,2\nc,3\n", {"cap": 2, "mode": "best"}) as save:
        board.ban("c")
        for score in (4, 5):
            assert save(f"name,points\na,1\nb,{score}\nc,3\n").problem is None
            assert board.get_top() == [("b", score), ("a", 1)]


def test_groups_and_names(follow, blocking):
    with follow("bib,name,points,class\n1,Ana,5,x\n2,Bo,1,y\n", split="class", name=["name"]) as save:
        assert save("bib,name,points,class\n1,Anna,5,x\n2,Bo,1,z\n").boards == ["b:x", "b:z"]
        assert [blocking.board(f"b:{group}").size() for group in "xyz"] == [1, 0, 1]
        assert blocking.board("b:x").profile(1) == {"username": "Anna"}


def test_the_sheet_and_the_columns_stay_when_others_are_added(follow, board):
    with follow(workbook([["Rep", "Sold"], ["ana", 1]])) as save:
        wider = workbook([["Rep", "Desk", "Calls", "Sold"], ["ana", "x", 30, 2]], Copy=[["Rep", "Sold"], ["ana", 1]])
        assert "only 'Sold' counts, as before" in " ".join(save(wider).notes)
        assert board.get_top() == [("ana", 2)]


def test_a_save_keeps_which_way_wins_when_the_rows_are_no_longer_sorted(follow, board):
    golf = "#,Name,Total\n1,a,70\n2,b,72\n3,c,75\n4,d,{}\n"
    with follow(golf.format(79), is_private=True) as save:
        assert save(golf.format(60)).problem is None
        assert board.get_top(2) == [("d", 60), ("a", 70)]


@pytest.mark.parametrize("is_private", [True, False])
def test_places_that_are_out_of_date_neither_stop_a_save_nor_move_the_score(follow, board, is_private):
    league = "Pos,Name,Wins,Marks\n1,a,4,50\n2,b,3,{}\n3,c,2,30\n4,d,1,20\n5,e,0,7\n"
    with follow(league.format(40), is_private=is_private) as save:
        assert "4 of 5 places in 'Pos' agree" in " ".join(save(league.format(60)).notes)
        assert board.get_top(2) == [("b", 60), ("a", 50)]


@pytest.mark.parametrize("is_private", [True, False])
def test_places_that_run_the_other_way_stop_a_save_only_if_they_are_new(follow, board, is_private):
    quiz = "Pos,Team,Total\n{},a,{}\n2,b,11\n{},c,{}\n"
    with follow(quiz.format(1, 20, 3, 5), is_private=is_private) as save:
        assert save(quiz.format(1, 10, 3, 14)).problem is None
        assert "make the lowest score win" in save(quiz.format(3, 30, 1, 2)).problem
        assert board.get_top(1) == [("c", 14)]


def test_team_numbers_do_not_become_places_when_the_scores_happen_to_rise(follow, board):
    quiz = "#,Team,Total\n1,a,{}\n2,b,5\n3,c,6\n4,d,8\n5,e,9\n"
    with follow(quiz.format(7), is_private=True) as save:
        assert save(quiz.format(3)).problem is None
        assert board.get_top(1) == [("e", 9)]


def test_a_private_board_gets_the_rules_that_each_save_calls_for(follow, board):
    with follow("Team,Round 1\nOwls,\n", is_private=True, score=["Round 1"]) as save:
        assert board.size() == 0
        save("Quiz night\nTeam,Round 1\nOwls,3\n")
        assert (board.rules().title, board.get_top()) == ("Quiz night", [("Owls", 3)])
        assert "would make the lowest score win" in save("Team,Round 1\nOwls,3:00\nBats,2:00\n").problem
        assert board.get_top() == [("Owls", 3)]
        save("Team,Round 1\nOwls,4.5\n")
        assert (board.rules().title, board.get_top()) == (None, [("Owls", 4.5)])


def test_on_a_private_board_a_correction_takes_its_place_in_time(follow, board):
    log = "team,points,time\na,{},2026-01-01 10:00\nb,5,2026-01-01 11:00\n"
    with follow(log.format(4), {"ties": "first"}, is_private=True) as save:
        save(log.format(5))
        assert board.get_top() == [("a", 5), ("b", 5)]


@contextmanager
def running(url, *arguments):
    command = [RANKTOP, "import", "b", *map(str, arguments), "--follow", "--url", url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_command_follows_a_file_once(ranktop, url, board, tmp_path):
    (path := tmp_path / "a.csv").write_text("name,points\nana,1\n")
    with running(url, path) as process:
        until(board.size)
        assert "already" in ranktop("import", "b", path, "--follow", status=1).stderr
        with path.open("a") as log:
            log.write("ana,2\n")
        until(lambda: board.get_score("ana") == 3)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0


@pytest.mark.parametrize(
    "lines",
    [
        [b"Results\n", b"name;points\r\n", b"ana;1,5\r\nbo", b";oops\n\xe9;1\n", b"ana;1,500\n"],
        [b'{"name": "ana", "points": 1.5}\n', b"\n", b'{"na\n', b"[1]\n", b'{"points": 1.5, "name": "ana"}\n'],
    ],
    ids=["csv", "json"],
)
def test_a_pipe_applies_each_row_as_it_arrives(url, board, lines):
    with running(url) as process:
        for line in lines[:-1]:
            os.write(process.stdin.fileno(), line)
        until(lambda: board.get_score("ana") == 1.5)
        os.write(process.stdin.fileno(), lines[-1])
        until(lambda: board.get_score("ana") == 3)
        printed, notes = process.communicate()
        assert (process.returncode, notes.count(b"Passed over"), b"errors   2" in printed) == (1, 2, True)


def test_a_pipe_adds_to_scores_only_when_told(ranktop, board):
    ranktop("import", "b", "--follow", stdin="ana,1\nbo,2")
    assert "--append" in ranktop("import", "b", "--follow", stdin="ana,1\n", status=1).stderr
    ranktop("import", "b", "--follow", "--append", stdin="ana,5\n")
    assert board.get_top() == [("ana", 6), ("bo", 2)]
    assert "--order" in ranktop("import", "c", "--follow", stdin="name,time\na,9.5\n", status=1).stderr


def piped(server, monkeypatch, *arrivals, given=None, replace=False, **choices):
    monkeypatch.setattr(pipe.arrivals, "lines_of", lambda *_: (each.splitlines(keepends=True) for each in arrivals))
    job = pipe.PipeImport(server, "b", Choices(**choices), given or {}, print, append=False, replace=replace)
    job.run("-")
    return job


def test_a_pipe_with_dates_replaces_or_refuses_each_season(blocking, board, monkeypatch):
    arrivals = f"date,name,points\n2999-01-01,cy,1\n{DAYS[2]},ana,10\n", f"{DAYS[1]},bo,5\n", f"{DAYS[1]},bo,1\n"
    for replace in (False, True):
        assert (
            piped(blocking, monkeypatch, *arrivals, given={"every": "day"}, replace=replace, time="date").unreadable
            == 1
        )
        assert [board.season(day).get_top() for day in DAYS[1:3]] == [[("bo", 6)], [("ana", 10)]]
    with pytest.raises(ClickException, match="already holds some"):
        piped(blocking, monkeypatch, *arrivals, time="date")


def test_the_lines_of_a_quoted_cell_stay_together(blocking, board, monkeypatch):
    arrivals = 'name,points,note\nzed,2,\nana,1,"hi\n', 'bo,100,x\nend"\ncy,bad,\ndi,1,"stray\ned,3,\n'
    assert piped(blocking, monkeypatch, *arrivals).unreadable == 2
    assert board.get_top() == [("ed", 3), ("zed", 2), ("ana", 1)]


def test_a_bystander_does_not_inherit_a_removed_players_rows(follow, board):
    with follow("name,points\na,100\nb,20\n") as save:
        board.remove("a"), board.submit("b", 5)
        save("name,points\nb,20\nb,10\n")
        assert board.get_top() == [("b", 35)]


def test_a_mistyped_round_beside_a_joker_is_named_during_a_freeze(follow, board):
    with follow(JOKERS.format("", 5, "", 7), is_private=True) as save:
        board.freeze()
        assert "cell D2" in save(JOKERS.format("9x", 23, 5, 17)).problem


def test_an_error_with_no_file_name_is_reported_as_it_is(follow, monkeypatch):
    def fail(*_):
        raise OSError(5, "Input/output error")

    with follow(QUIZ) as save:
        monkeypatch.setattr(files.groups, "read", fail)
        assert save(QUIZ + "Cats,1,1\n").problem == "Input/output error"


def test_a_pattern_across_folders_watches_each_folder_that_fits(tmp_path):
    for name in ("may", "june"):
        (tmp_path / name).mkdir()
    (tmp_path / "may/race.csv").write_text(QUIZ)
    found = read_event_file(str(tmp_path / "event.toml"), [], 'files = ["*/race.csv"]')
    for change in ((tmp_path / "june/race.csv").touch, (tmp_path / "july").mkdir, (tmp_path / "july/race.csv").touch):
        saves = Saves(found.files, threading.Event(), found.watched)
        time.sleep(0.02)  # A folder's time of change is coarse.
        change()
        assert saves.changes_within(0)
