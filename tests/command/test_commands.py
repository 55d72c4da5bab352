import json
import subprocess
import sys

import click
import pytest

from ranktop import cli
from tests.support.servers import free_port
from tests.support.terminal import RANKTOP, Terminal


def as_json(ranktop, *arguments):
    return json.loads(ranktop(*arguments, "--format", "json").stdout)


def test_scores_in_and_standings_out(ranktop):
    ranktop("create", "laps", "--order", "asc", "--mode", "best", "--display", "time")
    ranktop("submit", "laps", "-anna-h", "1:36.012")
    ranktop("submit", "laps", "04", "-5")
    ranktop("profile", "laps", "04", "username=Zoë")
    assert ranktop("top", "laps").stdout.splitlines() == [
        "RANK  PLAYER      SCORE  USERNAME",
        "   1  04         -5.000  Zoë",
        "   2  -anna-h  1:36.012",
    ]
    assert as_json(ranktop, "rank", "laps", "-anna-h") == [{"rank": 2, "player": "-anna-h", "score": 96.012}]
    assert len(as_json(ranktop, "rank", "laps", "04", "--around", 1)) == 2
    assert ranktop("watch").stdout == ranktop().stdout == ranktop("top", "laps").stdout


def test_an_id_makes_a_repeat_harmless(ranktop):
    results = [as_json(ranktop, "submit", "b", "a", 123456789012346, "--id", "x") for _ in range(2)]
    assert [(each["score"], each["duplicate"]) for each in results] == [
        (123456789012346, False),
        (123456789012346, True),
    ]


def test_a_game_with_seasons(clock, ranktop, blocking):
    ranktop("create", "arena", "--leagues", "low,high", "--every", "1h", "--promote", 1)
    label = as_json(ranktop, "submit", "arena", "a", 5)["season"]
    clock.advance(hours=1)
    assert as_json(ranktop, "submit", "arena", "a", 2)["league"] == "high"
    assert as_json(ranktop, "top", "arena/low", "--season", label)[0]["score"] == 5
    assert as_json(ranktop, "top", "arena", "--season", -1)[0]["score"] == 5
    assert as_json(ranktop, "seasons", "arena")[-1]["leader"] == "a"
    assert as_json(ranktop, "boards")[0]["leagues"] == ["low", "high"]
    ranktop("merge", "all", "arena", "--season", label, "--weights", 3)
    assert "--replace" in ranktop("merge", "all", "arena", status=1).stderr
    assert blocking.board("all").get_top() == [("a", 15)]


def test_moderation_and_expiry(ranktop, blocking):
    board = blocking.board("b")
    board.submit_many([("a", 1), ("cheat", 9)])
    ranktop("ban", "b", "cheat")
    assert "banned" in ranktop("rank", "b", "cheat", status=1).stderr
    ranktop("remove", "b", "a")
    ranktop("unban", "b", "cheat")
    ranktop("expire", "b", "2h")
    assert (board.get_top(), 7000 < board.get_ttl() <= 7200) == ([("cheat", 9)], True)
    ranktop("expire", "b", "never")
    assert board.get_ttl() == -1


@pytest.mark.parametrize("command", ["reset", "delete"])
def test_what_destroys_asks_first(ranktop, raw, command):
    raw.zadd("b", {"a": 1})
    assert "--yes" in ranktop(command, "b", status=2).stderr
    for answer, status in (("n", 1), ("y", 0)):
        assert raw.exists("b")
        with Terminal(command, "b") as terminal:
            terminal.shows("[y/N]")
            terminal.press(f"{answer}\r")
            assert terminal.exit_status() == status
    assert not raw.exists("b")


@pytest.mark.parametrize(
    ("arguments", "status", "cure"),
    [
        ("top weekyl", 1, "did you mean 'weekly'?"),
        ("tpo weekly", 2, "ranktop top"),
        ("top weekly -n x", 2, "ranktop top --help"),
        ("top weekly --season -1", 1, "no seasons"),
        ("submit weekly a 1,5", 2, "such as 1250"),
        ("submit weekly a nan", 2, "not a score"),
        ("submit weekly --frmat 5", 2, "--format"),
        ("create x --every sometimes", 1, "cron line"),
        ("expire weekly soon", 2, "such as 90s"),
        ("top weekly --url redis://:hunter2/x@127.0.0.1", 1, "percent-encoded"),
        ("top weekly --url redis://:hunter2@127.0.0.1:{port}", 1, "`ranktop serve` or `docker compose up`"),
    ],
)
def test_a_mistake_gets_one_line(ranktop, raw, arguments, status, cure):
    raw.zadd("weekly", {"a": 1})
    done = ranktop(*arguments.format(port=free_port()).split(), status=status)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cure in done.stderr
    assert "hunter2" not in done.stderr


def test_names_cannot_control_the_terminal(ranktop, raw):
    raw.zadd("b", {"\x1b[2J\x9b": float("inf"), "a\nb\u202e": 2, b"\xff": 1})
    assert ranktop("top", "b").stdout.split()[3:] == ["1", "␛[2J�", "∞", "2", "a␊b�", "2", "3", "\\xff", "1"]
    assert as_json(ranktop, "top", "b")[0] == {"rank": 1, "player": "\x1b[2J\x9b", "score": "inf"}


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_closed_pipe_is_no_error(ranktop, raw, form):
    raw.zadd("b", {n: n for n in range(30_000)})
    with subprocess.Popen([RANKTOP, "export", "b", "--format", form], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_events_stream_as_json_lines(ranktop, blocking):
    with subprocess.Popen([RANKTOP, "events", "b"], stdout=-1, stderr=-1) as process:
        process.stderr.readline()
        blocking.board("b").submit("a", 5)
        event = json.loads(process.stdout.readline())
        process.terminate()
    assert (event["type"], event["player"], event["score"], process.returncode) == ("score", "a", 5, 0)


def test_submit_prints_a_previous_score_of_zero(ranktop):
    assert "previous_score" not in ranktop("submit", "b", "ana", 0).stdout
    assert "previous_score  0\n" in ranktop("submit", "b", "ana", 5).stdout


def test_help_groups_the_subcommands_by_job(ranktop):
    _, *sections = ranktop("--help").stdout.partition("Options:")[2].split("\n\n")
    jobs = {title: [line.split()[0] for line in lines] for title, *lines in map(str.splitlines, sections)}
    assert jobs["Enter results:"] == ["host", "import", "submit", "match", "merge"]
    assert [name for names in jobs.values() for name in names] == cli.ranktop.list_commands(None)
    assert not any("..." in section for section in sections)


def test_help_version_and_completion(ranktop, monkeypatch):
    context = click.Context(cli.ranktop)
    for name in cli.ranktop.list_commands(context):
        assert f"ranktop {name}" in cli.ranktop.get_command(context, name).epilog
    assert ranktop("--version").stdout.startswith("ranktop 0.")
    assert "_RANKTOP_COMPLETE" in ranktop("completion", "zsh").stdout
    for name, value in {"_RANKTOP_COMPLETE": "bash_complete", "COMP_WORDS": "ranktop ex", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert ranktop().stdout.split() == ["plain,export", "plain,expire"]


@pytest.mark.parametrize("arguments", [["--help"], ["top", "b"], ["import", "b", "--append"]])
def test_plain_commands_load_neither_textual_nor_faker(ranktop, raw, arguments):
    raw.zadd("b", {"a": 1})
    command = [sys.executable, "-X", "importtime", "-m", "ranktop", *arguments]
    imports = subprocess.run(command, input="a,1\n", capture_output=True, text=True, check=True).stderr
    assert "redis" in imports
    assert "textual" not in imports
    assert "faker" not in imports


def test_values_without_a_round_get_no_note_about_the_score(ranktop, blocking):
    (quiz := blocking.board("quiz")).create(rounds="all", mode="set", tiebreak=["Off by"])
    quiz.submit("Owls", 7, round=1)
    assert "keeps" not in ranktop("submit", "quiz", "Owls", 0, "Off by=12").stderr
