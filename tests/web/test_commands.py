"""`ranktop web`, `demo --web` and `show --web` as processes, and the examples of docs/api.md."""

import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.servers import free_port, until
from tests.support.terminal import RANKTOP, Terminal, is_gone

GUIDE = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")


@contextmanager
def started(*arguments):
    """The process, and a client for the address that it prints. SIGTERM must end it cleanly."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen([RANKTOP, *arguments, "--port=0"], **pipes) as process:
        try:
            process.address = process.stdout.readline().strip()
            port = listening(process).port
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False, timeout=20) as client:
                client.get("api/boards")
                yield process, client
                family = process.children(recursive=True)
                with client.stream("GET", f"api/stream?board={client.get('api/boards').json()['boards'][0]['name']}"):
                    process.send_signal(signal.SIGTERM)
                    process.output, process.errors = process.communicate(timeout=30)
            assert (process.returncode, "Traceback" in process.errors) == (0, False), process.errors
            until(lambda: all(map(is_gone, family)))
        finally:
            if process.poll() is None:
                process.kill()


def listening(process):
    (address,) = {each.laddr for each in process.net_connections() if each.status == "LISTEN"}
    return address


def rows(client, board):
    return {
        row["player"]: row["score"]
        for row in client.get("api/standings", params={"board": board}).json().get("rows", ())
    }


def test_by_default_it_listens_on_loopback_and_only_reads(url, raw):
    raw.zadd("lb:1", {"7": 1, "8": 2})
    raw.hset("user:7", mapping={"name": "Ana", "avatar": "secret"})
    with started("web", "lb:*", "later", "--names", "user:{id}", "--order", "asc", "--url", url) as (process, client):
        assert process.address == f"http://127.0.0.1:{listening(process).port}/"
        assert listening(process).ip == "127.0.0.1"
        assert [each["name"] for each in client.get("api/boards").json()["boards"]] == ["lb:1", "later"]
        standings = client.get("api/standings?board=lb:1").json()
        assert (standings["rows"][0]["username"], standings["avatars"]) == ("Ana", {})
        refusal = client.post("api/scores", json={"board": "later", "player": "a", "score": 1})
        assert (refusal.status_code, "RANKTOP_TOKEN" in refusal.text) == (403, True)
    assert ("no board 'later' yet" in process.errors, process.output) == (True, "")
    raw.delete("user:7")


def test_an_address_for_others_comes_with_its_qr_code(url):
    with started("web", "b", "--public-url", "https://scores.example", "--url", url) as (process, _):
        assert process.address == "https://scores.example/"
        assert "█" in process.stdout.readline()


def test_a_list_that_is_under_way_is_finished_before_it_stops(url, raw, monkeypatch):
    monkeypatch.setenv("RANKTOP_TOKEN", "t")
    scores = [{"board": "b", "player": n, "score": 1} for n in range(1000)]
    with ThreadPoolExecutor() as pool, started("web", "b", "--url", url) as (process, _):
        raw.client_pause(1500, all=False)
        headers = {"Authorization": "Bearer t"}
        posting = pool.submit(
            httpx.post, f"{process.address}api/scores", json=scores, headers=headers, trust_env=False, timeout=30
        )
        until(lambda: raw.info("clients")["blocked_clients"] or raw.exists("b"))
    assert (len(posting.result().json()), raw.zcard("b")) == (1000, 1000)


def test_mistakes_get_one_line(ranktop, raw):
    raw.set("text", "x", ex=60)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for command in (["web", "b"], ["demo"]):
            assert "address already in use" in ranktop(*command, "--port", taken.getsockname()[1], status=1).stderr
    assert "another type" in ranktop("web", "text", "--port=0", status=1).stderr
    assert "0.0.0.0" in ranktop("web", "b", "--bind", "wifi", status=2).stderr
    assert "https://" in ranktop("web", "b", "--public-url", "scores.example", status=2).stderr


def test_show_serves_each_save_with_no_terminal_and_takes_no_scores(tmp_path, monkeypatch):
    monkeypatch.setenv("RANKTOP_TOKEN", "t")
    (path := tmp_path / "race.csv").write_text("name,group,points\nana,a,1\n")
    with started("show", str(path), "--split", "group") as (_, client):
        (first,) = (each["name"] for each in client.get("api/boards").json()["boards"])
        assert rows(client, first) == {"ana": 1}
        path.write_text("name,group,points\nana,a,1\nbo,b,2\n")
        until(lambda: rows(client, first[:-1] + "b") == {"bo": 2})
        refusal = client.post("api/scores", json={}, headers={"Authorization": "Bearer t"})
        assert (refusal.status_code, "from a file" in refusal.text) == (403, True)


def test_the_demo_serves_beside_its_dashboard():
    port = free_port()
    with Terminal("demo", "--web", f"--port={port}") as terminal:
        terminal.shows(f"http://127.0.0.1:{port}/?view=projector", "Gold")
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False) as client:
            assert len(rows(client, "demo/gold")) == 25
            with client.stream("GET", "api/stream?board=demo"):
                terminal.press("q")
                until(lambda: terminal.text() is not None and terminal.process.poll() is not None)
        assert terminal.process.returncode == 0


@pytest.mark.parametrize("arguments", [["--help"], ["watch", "b"], ["show", "results.csv"]])
def test_other_commands_load_none_of_it(ranktop, raw, tmp_path, arguments):
    raw.zadd("b", {"a": 1})
    (tmp_path / "results.csv").write_text("name,points\na,1\n")
    command = [sys.executable, "-X", "importtime", "-m", "ranktop", *arguments]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "leaderboard" in imports
    libraries = "starlette|uvicorn|uvloop|msgspec|segno|ifaddr|async_lru"
    assert not re.findall(rf"{libraries}|ranktop\.web|dashboard\.web", imports)


def test_the_guides_curl_examples(serve, monkeypatch):
    if not shutil.which("curl"):
        pytest.skip("there is no curl on the path")
    web = serve("weekly", token="t")
    monkeypatch.setenv("RANKTOP_TOKEN", "t")
    steps = re.findall(r"^\$ (curl (?:.*\\\n)*.*)\n((?:[^$`].*\n)+)", GUIDE, re.MULTILINE)
    assert len(steps) >= 3
    for command, shown in steps:
        command = command.replace("localhost:8000", f"127.0.0.1:{web.port}").replace("curl", "curl --noproxy '*'")
        assert json.loads(subprocess.run(command, shell=True, capture_output=True, check=True).stdout) == json.loads(
            shown
        )


def test_the_guides_javascript(serve, blocking, monkeypatch):
    if not shutil.which("node"):
        pytest.skip("there is no Node.js on the path")
    web = serve("weekly", token="t")
    monkeypatch.setenv("RANKTOP_TOKEN", "t")
    program = re.findall(r"```js\n(.*?)```", GUIDE, re.DOTALL)[0].replace("localhost:8000", f"127.0.0.1:{web.port}")
    done = subprocess.run(["node", "--input-type=module"], input=program, capture_output=True, text=True, check=True)
    assert (done.stdout, blocking.board("weekly").get_score("ana")) == ("ana is #1 with 25\n", 25)


@pytest.mark.parametrize(("options", "shown"), [([], None), (["--name-field", "nick"], "Ana")], ids=str)
def test_a_login_is_neither_shown_nor_overwritten(blocking, raw, url, monkeypatch, options, shown):
    monkeypatch.setenv("RANKTOP_TOKEN", "t" * 16)
    blocking.board("b", rules={"profiles": "user:"}).submit(7, 1)
    raw.hset("user:7", mapping={"username": "ana@example.org", "nick": "Ana"})
    with started("web", "b", "--url", url, *options) as (process, client):
        assert client.get("api/standings?board=b").json()["rows"][0].get("username") == shown
        assert client.get("api/search?board=b&q=example").json()["rows"] == []
        score = {"board": "b", "player": 7, "score": 1, "profile": {"username": "mallory"}}
        refusal = client.post("api/scores", json=score, headers={"Authorization": f"Bearer {'t' * 16}"})
        assert (refusal.status_code, "--name-field" in refusal.text) == (400, True)
    assert (raw.hget("user:7", "username"), "shows ids" in process.errors) == ("ana@example.org", not shown)
    raw.delete("user:7")
