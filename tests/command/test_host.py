"""`ranktop host`, with no terminal and in a real one."""

import re
import subprocess
from contextlib import contextmanager
from uuid import uuid4

import httpx
import psutil
import pytest

from leaderboard import Server
from tests.support.servers import until
from tests.support.terminal import RANKTOP, Terminal


class Host:
    def __init__(self, process, name):
        self.process, self.name, self.url = process, name, process.stdout.readline().strip()
        self.said = ""
        while "Ctrl-C" not in self.said and (line := process.stderr.readline()):
            self.said += line

    def link(self, *options):
        return subprocess.check_output([RANKTOP, "host", self.name, *options], text=True).strip()

    def edit(self, link, kind, player, text="", **fields):
        body = {"board": self.name, "id": uuid4().hex, "kind": kind, "player": player, "text": text} | fields
        headers = {"Authorization": f"Bearer {link.partition('#')[2]}"}
        return httpx.post(f"{self.url}api/scorekeeper/edits", json=body, headers=headers, trust_env=False, verify=False)

    @contextmanager
    def board(self):
        with Server(re.search(r"--url (\S+)", self.said)[1]) as server:
            yield server.board(self.name)


@contextmanager
def hosting(name, *options):
    command = [RANKTOP, "host", name, "--port=0", *map(str, options)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Host(process, name)
        finally:
            if process.poll() is None:
                process.terminate()
            process.wait()


@pytest.fixture(autouse=True)
def no_server_is_named(monkeypatch):
    monkeypatch.delenv("REDIS_URL")


def test_the_standings_are_printed_while_the_event_runs_and_afterwards():
    with hosting("quiz") as host:
        host.edit(host.link("--link"), "add", "Owls", "7.5", newcomers=["Owls"]).raise_for_status()
        assert host.link("--format=csv").splitlines()[1].startswith("1,Owls,7.5")
    assert "| 1 | Owls | 7.5 |" in host.link("--format=md")


def test_the_same_command_starts_again_after_a_joker():
    for round_name, text in [("1", "7x2"), ("2", "3")]:
        with hosting("quiz", "--rounds=all", "--mode=set", "--show=table") as host:
            host.edit(host.link("--link"), "set", "Owls", text, round=round_name, newcomers=["Owls"]).raise_for_status()
    assert "1,Owls,17" in host.link("--format=csv")


def test_scores_the_end_and_the_link_survive_a_kill_of_every_process(tmp_path):
    name, options = "../Bob's quiz/é", ("--title=Quiz", "--ends=2h")
    with hosting(name, *options) as host:
        link = host.link("--link")
        assert re.fullmatch(rf"{host.url}scorekeeper#[\w-]{{22}}", link)
        host.edit(link, "join", "Owls", round="1")
        with host.board() as board:
            rules = board.rules()
        assert (rules.mode, rules.rounds, rules.title) == ("set", "all", "Quiz")
        host.edit(link, "set", "Owls", "7.5", round="1").raise_for_status()
        for process in [*host.process.children(recursive=True), host.process]:
            process.kill()
        assert link.partition("#")[2] not in host.url + host.said + "".join(host.process.communicate())
    with hosting(name, *options) as host, host.board() as board:
        assert "Going on with" in host.said
        assert (board.get_top(), board.rules()) == ([("Owls", 7.5)], rules)
        assert host.edit(link, "add", "Owls", "1", round="1").status_code == 200
        new = host.link("--new-link")
        assert [host.edit(each, "add", "Owls", "1", round="1").status_code for each in (link, new)] == [401, 200]
        with hosting("another") as other, other.board() as empty:
            assert (other.edit(new, "join", "Owls").status_code, empty.size()) == (401, 0)
        with hosting(name) as again:
            assert (again.process.wait(), "another server is using" in again.said) == (1, True)
    folders = list((tmp_path / "home" / "ranktop" / "events").iterdir())
    assert len(folders) == 2
    assert not any(path.stat().st_mode & 0o077 for each in folders for path in [each, *each.rglob("*")])


def test_it_ends_and_says_why_when_its_server_does(tmp_path):
    with hosting("quiz", "--dir", tmp_path / ("long" * 30)) as host:
        host.process.children(recursive=True)[-1].kill()
        assert host.process.wait() == 1
        assert "the server stopped unexpectedly" in host.process.stderr.read()


def test_on_the_users_server_a_board_keeps_its_rules_and_gets_a_history(url, blocking):
    board = blocking.board("laps")
    board.create(order="asc", mode="best")
    board.submit("ana", 61)
    with hosting("laps", "--url", url) as host:
        assert (host.process.children(), "keeps a history from now on" in host.said) == ([], True)
        assert host.edit(host.link("--link", "--url", url), "best", "ana", "59.5").json()["submission"]
    assert (board.get_top(), board.rules().mode) == ([("ana", 59.5)], "best")


def test_the_link_reaches_no_profile_of_another_board(url, blocking):
    users = blocking.board("users")
    users.submit("u42", 1, profile={"username": "Secret"})
    with hosting("quiz", "--url", url) as host:
        link = host.link("--link", "--url", url)
        assert "Secret" not in host.edit(link, "join", "u42").text
        assert host.edit(link, "rename", "u42", "Owls").json()["state"]["teams"][0]["name"] == "Owls"
    assert users.profile("u42") == {"username": "Secret"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--leagues=a,b", "no leagues"), ("--history=none", "needs a history"), ("--link", "has not been hosted")],
)
def test_what_it_cannot_host_is_refused(ranktop, blocking, options, cause):
    assert cause in ranktop("host", "quiz", "--port=0", options, status=None).stderr
    assert blocking.names() == []


def test_the_dashboard_shows_the_code_only_on_request_and_follows_the_scorekeepers_round(url, blocking):
    def secret():
        return (
            found := re.search(r"#(.{22})", "".join(re.findall(r"[▀▄█]  ([^ ▀▄█]+) *│", terminal.text())))
        ) and found[1]

    board = blocking.board("quiz")
    board.create(rounds="all", mode="set")
    board.submit_many([("Owls", 5, None, "1"), ("Bats", 3, None, "1")])
    with Terminal("host", "quiz", "--port=0", f"--url={url}", "--projector", size=(80, 24)) as terminal:
        terminal.shows("back to the table")
        terminal.press("s\rf")
        terminal.shows("s scorekeepers", "Round 2")
        assert b"hidden from the room" not in terminal.output
        board.submit_many([("Owls", 1, None, "2"), ("Bats", 1, None, "2"), ("Owls", 1, None, "3")])
        terminal.shows("Round 3  Bats:")
        terminal.press("s")
        terminal.shows("hidden from the room")
        assert b"scorekeeper#" not in terminal.output
        terminal.press("\r")
        first = until(secret)
        terminal.press("n")
        terminal.shows("The old link has stopped")
        until(lambda: secret() not in (None, first))
