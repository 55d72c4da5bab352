"""Each screen of the real command, in a pseudo-terminal. Unlike Textual's test driver, the command has eager tasks."""

import fcntl
import os
import struct
import termios
from contextlib import contextmanager

import httpx
import pytest

from tests.support.servers import free_port, until
from tests.support.terminal import Terminal

ENTER, ESCAPE = "\r", "\x1b"


@pytest.fixture
def start(url):
    """Waits for the first frame. Afterwards `q` must quit."""

    @contextmanager
    def start(*arguments):
        with Terminal(*arguments, env={"REDIS_URL": url}) as terminal:
            terminal.shows("● live")
            yield terminal
            terminal.press("q")
            assert terminal.exit_status() == 0

    return start


def close(terminal, heading):
    terminal.press(ESCAPE)
    until(lambda: heading not in terminal.text())


def test_the_table_with_its_search_number_prompt_help_and_palette(start, hundred, blocking):
    with start("watch", "scores") as terminal:
        blocking.board("scores").submit("p5", 1000)
        terminal.shows("1,950")
        terminal.press("/p77")
        terminal.shows("Find a player", "1 found")
        terminal.press(ENTER)
        terminal.shows("Around p77")
        until(lambda: "Top " not in terminal.text())  # The scroll to p77 would paint over the stray output.
        os.write(terminal.tty, b"\x1b[3;20Hstray output")
        terminal.shows("stray output")
        terminal.press("\x0c")
        until(lambda: "stray" not in terminal.text())
        terminal.press(":")
        terminal.shows("Go to rank")
        terminal.press("50" + ENTER)
        terminal.shows("p50 ")
        terminal.press("?")
        terminal.shows("Up a row")
        close(terminal, "Up a row")
        terminal.press("\x10")
        terminal.shows("Search for commands")
        close(terminal, "Search for commands")


def test_the_charts_the_pause_and_the_projector(start, quiz):
    with start("watch", "quiz") as terminal:
        terminal.press("r")
        terminal.shows("Race · round by round", "Team A 36")
        terminal.press("d")
        terminal.shows("Distribution of 12")
        terminal.press("v")
        terminal.shows("Results", "R2")
        terminal.press("i")
        terminal.shows("Describe quiz", "sorted set")
        terminal.press("ivp")
        terminal.shows("paused")
        terminal.press("pf")
        terminal.shows("back to the table", "Team A")
        quiz.submit("Newcomers", 99, round="R2")
        terminal.shows("Newcomers")


def test_the_overview_and_a_game(start, arena, hundred):
    with start("watch") as terminal:
        terminal.shows("All boards", "arena", "scores")
        terminal.press("/arena")
        until(lambda: "scores" not in terminal.text())
        terminal.press(ENTER)
        terminal.shows("Hall of fame", "gold3")
        terminal.press("\t")
        terminal.shows("silver3")


def test_a_score_is_typed_undone_held_and_revealed(start, blocking):
    board = blocking.board("b")
    board.create(history="all")
    board.submit("ana", 100)
    with start("watch", "b", "--edit") as terminal:
        terminal.shows("ana")
        terminal.press("7" + ENTER)
        terminal.shows("107")
        terminal.press("u")
        until(lambda: terminal.text() and board.get_score("ana") == 100)
        terminal.press("z5" + ENTER)
        until(lambda: terminal.text() and board.standings(unfrozen=True)[0].score == 105)
        assert board.get_score("ana") == 100
        terminal.press(" ")
        terminal.shows("105")


def test_a_file_is_frozen_and_revealed_on_the_screen_and_the_web(start, tmp_path):
    (path := tmp_path / "quiz.csv").write_text("Team,Points\nOwls,5\nBats,7\n")
    port = free_port()

    def leader():
        terminal.text()
        reply = httpx.get(f"http://127.0.0.1:{port}/api/standings?board=quiz", trust_env=False)
        return reply.json()["rows"][0]["player"]

    with start("show", str(path), "--edit", "--web", f"--port={port}") as terminal:
        terminal.shows("Owls")
        terminal.press("z")
        terminal.shows("rozen")
        path.write_text("Team,Points\nOwls,321\nBats,7\n")
        terminal.shows("1 waiting")
        assert leader() == "Bats"
        terminal.press(" ")
        terminal.shows("321")
        until(lambda: leader() == "Owls")


def test_a_resize_before_the_first_screen(hundred, url):
    with Terminal("watch", "scores", env={"REDIS_URL": url}) as terminal:
        while b"\x1b[?1049h" not in os.read(terminal.master, 4096):
            pass
        fcntl.ioctl(terminal.tty, termios.TIOCSWINSZ, struct.pack("HHHH", 16, 60, 0, 0))
        terminal.shows("Top ", "p1 ")


def test_keys_that_come_before_the_first_screen_wait_for_it(hundred, url):
    with Terminal("watch", "scores", env={"REDIS_URL": url}) as terminal:
        # Once the terminal is in raw mode, nothing discards what is typed.
        until(lambda: not termios.tcgetattr(terminal.tty)[3] & termios.ICANON)
        terminal.press("f")
        terminal.shows("back to the table")
