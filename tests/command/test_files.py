import csv
import io
import json
import subprocess
import threading
from dataclasses import astuple

import pytest

from tests.support.servers import turn_season, until
from tests.support.terminal import RANKTOP


def test_a_corrected_file_does_not_double(ranktop, blocking):
    board = blocking.board("b")
    ranktop("import", "b", stdin="name,points\na,1\nb,2\n")
    board.set_expiry(600)
    for content in ("name,points\na,1\nb,2\n", "name,points\na,1\nb,3\n"):
        refusal = ranktop("import", "b", stdin=content, status=1).stderr
        assert "--replace" in refusal
        assert "--append" in refusal
    ranktop("import", "b", "--replace", stdin=content)
    assert (board.get_top(), board.get_ttl() > 500) == ([("b", 3), ("a", 1)], True)
    ranktop("import", "b", "--append", stdin=content)
    assert board.get_top() == [("b", 6), ("a", 2)]


def test_everything_is_checked_before_anything_is_written(ranktop, raw, tmp_path):
    good, bad = tmp_path / "good.csv", tmp_path / "bad.csv"
    good.write_text("name,points\na,1\nb,DNF\n")
    summary = json.loads(ranktop("import", "b", good, "--dry-run", "--format", "json").stdout)
    assert (summary["rows"], summary["skipped"], raw.keys()) == (1, 1, [])
    raw.zadd("b", {"kept": 1})
    for row, cause in (("x,oops", "bad.csv: cell B3002, line 3002"), (f"a,{2**53}", "largest exact")):
        bad.write_text("name,points\n" + "c,1\n" * 3000 + row)
        assert cause in ranktop("import", "b", good, bad, "--replace", status=1).stderr
    bad.write_bytes(good.read_bytes())
    assert "twice" in ranktop("import", "b", good, bad, status=2).stderr
    assert "No such file" in ranktop("import", "b", tmp_path / "missing", status=1).stderr
    assert raw.zrange("b", 0, -1) == ["kept"]


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("name,points\n" + "a,1\n" * 9000)
    return path


def kill_part_way(proxy, raw, *arguments):
    def has_begun():
        return any((raw.zscore(key, "a") or 0) >= 3000 for key in raw.scan_iter(_type="zset"))

    proxy.fate = lambda: "hole" if has_begun() else None
    with subprocess.Popen([RANKTOP, *arguments, "--url", proxy.url]) as process:
        until(lambda: proxy.faults)
        process.kill()


def test_a_killed_append_finishes_when_run_again(ranktop, proxy, raw, log):
    kill_part_way(proxy, raw, "import", "b", log, "--append")
    assert 3000 <= raw.zscore("b", "a") < 9000
    ranktop("import", "b", log, "--append")
    assert raw.zscore("b", "a") == 9000


def test_it_finishes_in_its_own_season(ranktop, blocking, proxy, raw, log):
    blocking.board("b").create(every="1h")
    kill_part_way(proxy, raw, "import", "b", log, "--append")
    turn_season(raw, "b")
    ranktop("import", "b", log, "--append")
    assert [blocking.board("b").season(back).get_top() for back in (-1, 0)] == [[("a", 9000)], []]


def test_of_two_that_finish_it_at_once_the_later_is_refused(ranktop, proxy, raw, log):
    kill_part_way(proxy, raw, "import", "b", log, "--append")
    others = []

    def finish_just_before_its_first_step():
        others.append(others or ranktop("import", "b", log, "--append"))

    proxy.fate = finish_just_before_its_first_step
    refusal = ranktop("import", "b", log, "--append", "--url", proxy.url, status=1).stderr
    assert ("has finished meanwhile" in refusal, "same command" in refusal) == (True, False)
    assert raw.zscore("b", "a") == 9000


@pytest.mark.parametrize(("before", "flags"), [([], []), ([("old", 1)], ["--replace"])])
def test_any_other_killed_import_changes_nothing(ranktop, blocking, proxy, raw, log, before, flags):
    board = blocking.board("b")
    board.submit_many(before)
    kill_part_way(proxy, raw, "import", "b", log, *flags)
    assert (board.get_top(), blocking.names()) == (before, ["b"] * len(before))
    ranktop("import", "b", log, *flags)
    assert board.get_top() == [("a", 9000)]


@pytest.mark.parametrize("flags", [[], ["--replace"]])
def test_one_import_twice_at_once_counts_once(url, blocking, log, flags):
    command = [RANKTOP, "import", "b", log, "--url", url, *flags]
    for _ in range(3):
        blocking.board("b").delete()
        runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(2)]
        assert sorted(run.wait() for run in runs) == [0, 0 if flags else 1]
        assert blocking.board("b").get_top() == [("a", 9000)]


def test_a_replay_is_a_run_of_single_scores(ranktop, blocking):
    with blocking.board("b").events() as events:
        ranktop("import", "b", "--time", "at", "--replay", 600, stdin="name,points,at\na,5,120\nb,2,60\na,1,0\n")
        assert [astuple(events.get(10))[3:5] for _ in range(3)] == [("a", 1), ("b", 2), ("a", 6)]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_export_imports_as_the_same_board(ranktop, blocking, tmp_path, form):
    ids = [
        "=1+1",
        "@home",
        "-mel-",
        "'=x",
        "'tis",
        " pad ",
        "a,b\nc",
        '"q"',
        "04",
        "Total",
        "DNF",
        "漢字",
        "player",
        b"\xff" if form == "json" else "é",
    ]
    scores = [1 / 3, 123456789012346, 1.234, 1.234, -5, 0, 1e-7] * 2
    for name in ("from", "to"):
        blocking.board(name).create(ties="first")
    blocking.board("from").submit_many(zip(ids, scores, strict=True), mode="set")
    exported = subprocess.check_output([RANKTOP, "export", "from", "--format", form])
    (tmp_path / "export").write_bytes(exported)
    ranktop("import", "to", tmp_path / "export")
    assert blocking.board("to").page() == blocking.board("from").page()
    if form == "csv":
        cells = [row["player"] for row in csv.DictReader(io.StringIO(exported.decode()))]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_an_export_under_writes_has_each_player_once(ranktop, blocking):
    board, done = blocking.board("b"), threading.Event()
    board.create(ties="first")
    board.submit_many((n, n) for n in range(20_000))

    def churn():
        while not done.is_set():
            board.submit_many((entry.player, 30_000) for entry in board.page(19_900, 100))

    writer = threading.Thread(target=churn)
    writer.start()
    try:
        rows = json.loads(ranktop("export", "b", "--format", "json").stdout)
    finally:
        done.set()
        writer.join()
    assert sorted(int(row["player"]) for row in rows) == list(range(20_000))


def test_times_make_a_new_board_on_which_the_fastest_wins(ranktop, blocking):
    ranktop("import", "laps", stdin="Driver,Lap Time\nana,1:30.0\nana,1:31.0\nbo,1:40.0\n")
    assert blocking.board("laps").get_top() == [("ana", 90), ("bo", 100)]


def test_replacing_one_league_spares_the_others(ranktop, blocking):
    game = blocking.game("g")
    game.create(leagues=["low", "high"])
    game.submit("old", 1)
    game.submit("kept", 9, league="high")
    ranktop("import", "g/low", "--replace", stdin="new,5\n")
    assert game.get_top() == [("kept", 9), ("new", 5)]
    ranktop("import", "g/hall", "--append", "--dry-run", stdin="new,5\n", status=1)
