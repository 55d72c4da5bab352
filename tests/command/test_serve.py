import shutil
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from leaderboard import Leaderboard, NotPermittedError
from ranktop.embedded import server
from tests.support.servers import free_port, until
from tests.support.terminal import RANKTOP, is_gone


@contextmanager
def serving(*arguments):
    port = free_port()
    command = [RANKTOP, "serve", "--port", str(port), *map(str, arguments)]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "Serving on" in process.stderr.readline()
            with Leaderboard("kept", "127.0.0.1", port) as board:
                yield process, board, port
        finally:
            if process.poll() is None:
                process.terminate()


def test_acknowledged_writes_survive_kill_9_of_the_server(tmp_path):
    folder = tmp_path / 'a "folder" with spaces'
    for total in (5, 10):
        with serving("--dir", folder) as (process, board, _):
            assert board.update_score("ana", 5) == total
            process.children(recursive=True)[-1].kill()
            assert process.wait() == 1
            assert "stopped unexpectedly" in process.stderr.read()


@pytest.mark.parametrize("program", ["", "bundled"])
@pytest.mark.parametrize("lost_bytes", [3, 14, 40])
def test_a_write_that_a_crash_cut_short_never_comes_back(tmp_path, monkeypatch, lost_bytes, program):
    monkeypatch.setenv("RANKTOP_SERVER", program)
    with serving("--dir", tmp_path) as (_, board, _):
        board.update_score("ana", 1)
        board.update_score("ana", 10)
    (log,) = tmp_path.glob("appendonlydir/*.incr.aof")
    log.write_bytes(log.read_bytes()[:-lost_bytes])
    for total in (101, 201):
        with serving("--dir", tmp_path) as (_, board, _):
            assert board.update_score("ana", 100) == total


def test_it_listens_on_loopback_and_keeps_its_data_private(tmp_path):
    with serving() as (process, board, _):
        board.add_player("ana", 1)
        listening = [c for c in process.children(recursive=True)[-1].net_connections() if c.status == "LISTEN"]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
    assert process.returncode == 0
    (folder,) = (tmp_path / "home").rglob("ranktop")
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*")))


def test_a_folder_serves_one_server_at_a_time(tmp_path, ranktop):
    with serving("--dir", tmp_path) as (process, board, _):
        board.add_player("ana", 1)
        assert "another server" in ranktop("serve", "--dir", tmp_path, "--port", free_port(), status=1).stderr
        family = process.children(recursive=True)
        process.kill()
        with serving("--dir", tmp_path) as (_, board, _):
            assert board.size() == 1
        until(lambda: all(map(is_gone, family)))


@pytest.mark.skipif(not (server.bundled() and shutil.which("redis-server")), reason="needs both servers")
def test_the_data_opens_under_either_server(tmp_path, monkeypatch):
    for total, program in enumerate(("bundled", "redis-server", "bundled"), 1):
        monkeypatch.setenv("RANKTOP_SERVER", program)
        with serving("--dir", tmp_path) as (_, board, _):
            board.create(ties="first")
            board.set_expiry(1000)
            assert board.update_score("ana", 1) == total


@pytest.mark.parametrize("program", ["", "bundled"])
def test_changing_the_durability_loses_nothing(tmp_path, monkeypatch, program):
    monkeypatch.setenv("RANKTOP_SERVER", program if server.bundled() else "")
    for total, durability in enumerate(("snapshot", "always", "snapshot", "snapshot", "everysec", "always"), 1):
        with serving("--dir", tmp_path, "--durability", durability) as (_, board, _):
            assert board.update_score("ana", 1) == total


def test_beyond_loopback_needs_a_password(tmp_path, ranktop):
    assert "needs a password" in ranktop("serve", "--dir", tmp_path, "--bind", "0.0.0.0", status=2).stderr


def test_the_password_holds_and_does_not_show(tmp_path):
    (tmp_path / "password").write_text('hunter2 "x"\n')
    with serving("--dir", tmp_path, "--password-file", tmp_path / "password") as (process, board, port):
        with pytest.raises(NotPermittedError):
            board.size()
        with Leaderboard(url=f"redis://:hunter2%20%22x%22@127.0.0.1:{port}") as admitted:
            assert admitted.size() == 0
        assert not any("hunter2" in str(each.cmdline()) for each in (process, *process.children(recursive=True)))


def test_a_port_in_use_is_named(ranktop, shared_server, tmp_path):
    failure = ranktop("serve", "--dir", tmp_path / "data", "--port", shared_server.port, status=1)
    assert failure.stderr == f"ranktop: the server did not start: port {shared_server.port} is in use; see --port\n"
