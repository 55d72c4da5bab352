"""`ranktop serve` when it cannot write. A limit on the size of files stands in for a full disk."""

import contextlib
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import redis

from ranktop.embedded import server
from ranktop.embedded.datastore import DURABILITY
from tests.support.servers import free_port, until
from tests.support.terminal import is_gone, limited

LIMIT = 20_000
TOO_MUCH = {f"{n * 7919:x}{n}": n / 7 for n in range(5000)}


@contextmanager
def serve(folder, durability, limit=2**40):
    port = free_port()
    arguments = ["serve", "--port", port, "--dir", folder, "--durability", durability]
    with psutil.Popen(limited("FSIZE", limit, *arguments), stderr=subprocess.PIPE, text=True) as process:
        try:
            with redis.from_url(f"redis://127.0.0.1:{port}", protocol=2) as client:
                yield process, client
        finally:
            for each in reversed([process, *process.children(recursive=True)] if process.poll() is None else []):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()


def started(process):
    """Wait until it serves, and return the processes that it started."""
    assert "Serving on" in process.stderr.readline()
    return process.children(recursive=True)


def failure(process):
    assert process.wait(20) == 1
    (line,) = process.stderr.read().splitlines()
    return line


@pytest.fixture(params=["", "bundled"], ids=["system", "bundled"])
def either_server(request, monkeypatch):
    monkeypatch.setenv("RANKTOP_SERVER", request.param if server.bundled() else "")


@pytest.mark.parametrize("durability", DURABILITY)
def test_a_disk_that_is_full_at_the_start(tmp_path, durability):
    with serve(tmp_path, durability, 0) as (process, _):
        assert f"cannot write to {tmp_path}: File too large" in failure(process)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_no_space_for_the_log(tmp_path):
    (tmp_path / "server.log").symlink_to("/dev/full")
    with serve(tmp_path, "always") as (process, _):
        assert "No space left on device" in failure(process)


@pytest.mark.parametrize("durability", DURABILITY)
def test_a_disk_that_fills_later(tmp_path, durability, either_server):
    with serve(tmp_path, durability, LIMIT) as (process, client):
        family = started(process)
        client.zadd("scores", {"ana": 1})
        client.save()
        with contextlib.suppress(redis.RedisError):
            client.zadd("scores", TOO_MUCH)
            if durability == "snapshot":
                client.bgsave()  # The server would do this within a minute.
        assert f"cannot write to {tmp_path}: File too large" in failure(process)
        assert all(map(is_gone, family))
    with serve(tmp_path, durability) as (process, client):
        started(process)
        assert client.zscore("scores", "ana") == 1


def test_sigterm_is_obeyed_when_the_last_snapshot_fails(tmp_path, either_server):
    with serve(tmp_path, "snapshot", LIMIT) as (process, client):
        started(process)
        client.zadd("scores", TOO_MUCH)
        process.terminate()
        assert "File too large; scores since the last snapshot are lost" in failure(process)


def test_a_server_that_cannot_save_does_not_outlive_kill_9(tmp_path):
    with serve(tmp_path, "snapshot", LIMIT) as (process, client):
        family = started(process)
        client.zadd("scores", TOO_MUCH)
        process.kill()
        try:
            assert until(lambda: all(map(is_gone, family)))
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                family[-1].kill()


def test_a_conversion_that_fails_keeps_the_data(tmp_path):
    with serve(tmp_path, "always") as (process, client):
        started(process)
        client.save()
        client.zadd("scores", TOO_MUCH)
    with serve(tmp_path, "snapshot", LIMIT) as (process, _):
        assert "File too large" in failure(process)
    with serve(tmp_path, "snapshot") as (process, client):
        started(process)
        assert client.zcard("scores") == len(TOO_MUCH)


def test_a_failed_snapshot_is_harmless_beside_an_append_only_file(tmp_path):
    with serve(tmp_path, "always", LIMIT) as (process, client):
        started(process)
        client.config_set("rdbcompression", "no")
        # A short command that makes a large value.
        client.setrange("large", 10 * LIMIT, "x")
        client.bgsave()
        until(lambda: client.info("persistence")["rdb_last_bgsave_status"] == "err")
        process.terminate()
        assert process.wait(20) == 0


def test_sigterm_is_obeyed_while_the_server_starts(tmp_path, monkeypatch):
    never_ready = tmp_path / "server"
    never_ready.write_text("#!/bin/sh\nexec sleep 60\n")
    never_ready.chmod(0o700)
    monkeypatch.setenv("RANKTOP_SERVER", str(never_ready))
    with serve(tmp_path, "always") as (process, _):
        family = until(lambda: len(found := process.children(recursive=True)) == 2 and found)
        process.terminate()
        assert process.wait(20) == 0
        assert all(map(is_gone, family))
