"""/health, /metrics, the access log, waiting for Redis, and patterns that take in later boards."""

import re
import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from dashboard.web import later_boards
from leaderboard import Server
from ranktop.web import monitoring, openapi
from tests.support import topologies
from tests.support.servers import add_user, free_ports, running, until
from tests.support.terminal import RANKTOP
from tests.support.web import TOKEN, conforms


@pytest.fixture(autouse=True)
def quick_scans(monkeypatch):
    monkeypatch.setattr(later_boards, "SCAN_PAUSE", 0.01)
    monkeypatch.setattr(later_boards, "STEP_PAUSE", 0.01)


def health(web):
    response = web.client.get("health")
    described = openapi.document()["paths"]["/health"]["get"]["responses"][str(response.status_code)]
    conforms(response.json(), described["content"]["application/json"]["schema"])
    assert not re.search("hunter2|viewer|127", response.text)
    return response.status_code


def metrics(web):
    lines = web.client.get("metrics").text.splitlines()
    return {name: float(value) for name, value in (line.split() for line in lines if not line.startswith("#"))}


def test_health_follows_redis_for_the_manuals_viewer(serve, tmp_path):
    with running(tmp_path / "own") as own:
        own.raw.set("b", "a board's own trouble")
        web = serve("b", at=add_user(own.raw, own.url, "viewer") + "?socket_timeout=60")
        until(lambda: health(web) == 200)
        assert web.client.get("metrics", headers={"host": "pod.example"}).status_code == 403
        until(lambda: web.client.get("health", headers={"host": "pod.example"}).status_code == 200)
        with topologies.frozen(own):
            assert health(web) == 503
        until(lambda: metrics(web)["ranktop_redis_up"] == 1)
        own.raw.acl_deluser("viewer")
        assert health(web) == 503
    assert (health(web), metrics(web)["ranktop_redis_up"]) == (503, 0)


def test_health_needs_no_key_outside_the_pattern(tmp_path):
    with running(tmp_path / "own") as own:
        url = add_user(own.raw, own.url, "viewer")
        own.raw.execute_command("ACL", "SETUSER", "viewer", "resetkeys", "~lb:*", "~{lb:*", "~ranktop:{lb:*")
        with launched(url, free_ports(1)[0], "lb:*") as (process, client):
            process.stderr.readline()
            until(lambda: client.get("health").status_code == 200)


def test_metrics_count_by_route_and_name_nothing(web, b, monkeypatch):
    monkeypatch.setattr(monitoring, "HEALTH_SECONDS", 20)
    web.post({"board": "b", "player": "secret-ana", "score": 1})
    web.get("player", board="b", player="secret-ana")
    web.get("standings", 404, board="secret-board")
    for path in ("secret-1", 'api/secret"%0A2', "static/secret.js", "static/page.js"):
        web.client.get(path)
    with web.stream(board="b") as frames:
        frames.until()
        found = metrics(web)
    assert [found[f"ranktop_{name}"] for name in ("redis_up", "boards", "viewers", "viewers_limit")] == [1, 1, 1, 100]
    counted = re.compile(r'ranktop_http_requests_total\{route="(.*)",status="(.*)"\}')
    assert {" ".join(each.groups()): count for name, count in found.items() if (each := counted.match(name))} == {
        "/api/scores 200": 1,
        "/api/player 200": 1,
        "/api/standings 404": 1,
        "/api/stream 200": 1,
        "/static/{name} 200": 1,
        "/static/{name} 404": 1,
        "other 404": 2,
    }
    buckets = [count for name, count in found.items() if '_bucket{route="other"' in name]
    assert buckets == sorted(buckets)
    assert buckets[-1] == found['ranktop_http_request_duration_seconds_count{route="other"}'] == 2
    assert "secret" not in web.client.get("metrics").text


@contextmanager
def launched(url, port, *arguments):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([RANKTOP, "web", *arguments, "--url", url, f"--port={port}"], **pipes) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False, timeout=20) as client,
    ):
        try:
            yield process, client
        finally:
            process.kill()


def test_it_waits_for_redis_and_logs_requests_without_their_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("RANKTOP_TOKEN", TOKEN)
    port, redis_port = free_ports(2)
    score, headers = {"board": "b", "player": "ana", "score": 1}, {"authorization": f"Bearer {TOKEN}"}
    with launched(f"redis://127.0.0.1:{redis_port}", port, "b", "lb:*", "--access-log") as (process, client):
        assert process.stderr.readline().startswith("Waiting for Redis: no answer from 127.0.0.1")
        for path in ("health", "api/boards", "api/standings?board=b", "api/stream?board=b"):
            assert client.get(path).status_code == 503
        assert client.post("api/scores", json=score, headers=headers).status_code == 503
        assert client.get("?board=b").status_code == 200
        with running(tmp_path / "own", redis_port) as own:
            until(lambda: client.get("health").status_code == 200)
            assert client.post(f"api/scores?token={TOKEN}", json=score, headers=headers).status_code == 200
            for encoded in ("%23", "%2523", "%3Ftoken="):
                client.get(f"scorekeeper{encoded}{TOKEN}")
            own.raw.zadd("lb:1", {"bo": 1})
            assert client.get("api/player?board=lb:1&player=bo").status_code == 200
            process.send_signal(signal.SIGTERM)
            output, errors = process.communicate(timeout=30)
    assert (process.returncode, "Waiting" in errors, "No board matches lb:* yet" in errors) == (0, False, True)
    assert re.search(r'127.0.0.1:\d+ - "GET /api/player HTTP/1.1" 200', output)
    assert '"POST /api/scores HTTP/1.1" 200' in output
    assert TOKEN not in output + errors


@pytest.mark.parametrize("ending", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.long)])
def test_the_wait_can_be_stopped(tmp_path, ending):
    with launched(f"unix://{tmp_path}/none", 0, "b") as (process, _):
        assert "Waiting for Redis" in process.stderr.readline()
        process.send_signal(ending)
        assert (*process.communicate(timeout=30), process.returncode) == ("", "", 0)


def test_a_wrong_password_is_not_waited_out(ranktop, url):
    done = ranktop("web", "b", "--port=0", "--url", url.replace("//", "//nobody:hunter2@"), status=1)
    assert (done.stdout, done.stderr.count("\n"), "hunter2" in done.stderr) == ("", 1, False)
    assert "refused the user name or password" in done.stderr


def listed(web):
    return [each["name"] for each in web.get("boards")["boards"]]


def without_scans(serve, *patterns):
    """The site has decided that there is nothing to scan for by the time that it answers."""
    web = serve()
    web.get("boards")
    web.site.published.rename([], patterns)
    return web


@pytest.mark.parametrize("pattern", ["*", "a*", "*/low", "*:*", "{*", "ranktop:*", "*hall"])
def test_a_read_takes_in_just_the_boards_that_a_scan_would(serve, blocking, raw, arena, pattern):
    blocking.board("a:weekly").create(every="1h", ties="dense", history="all")
    blocking.board("a:weekly").submit("ana", 1)
    for key in ("a/low", "other", "{tag}:x"):
        raw.zadd(key, {"ana": 1})
    raw.set("a:text", "x", ex=60)
    web, expected = without_scans(serve, pattern), blocking.names([pattern])
    for name in [*raw.keys(), "arena", "arena/low", "arena/low/1", "arena/hall", "a:weekly", "a:none"]:
        response = web.client.get("api/standings", params={"board": name})
        assert response.status_code in (200, 404)
        assert response.status_code == 404 or any(each in name for each in expected), name
    assert sorted(web.site.published.names) == expected


def test_the_token_reaches_a_later_board_but_makes_none(serve, blocking, raw):
    web = without_scans(serve, "lb:*")
    web.post({"board": "lb:1", "player": "ana", "score": 1}, 404)
    blocking.game("lb:1").create(leagues=["low", "high"])
    with web.stream(board="lb:1/low") as frames:
        assert web.post({"board": "lb:1", "player": "ana", "score": 1})["league"] == "low"
        frames.until(lambda frame: frame.get("rows"))


def test_the_list_gains_later_boards_and_loses_them_again(serve, raw):
    web = serve("lb:5", patterns=["lb:*"])
    raw.zadd("private", {"ana": 1})
    raw.zadd("lb:1", {"ana": 1})
    until(lambda: listed(web) == ["lb:5", "lb:1"])
    raw.delete("lb:1")
    until(lambda: list(web.site.published.names) == ["lb:5"])
    web.get("standings", 404, board="lb:1")


def test_where_a_scan_is_slow_the_reports_of_writes_find_later_boards(serve, url, raw, monkeypatch):
    monkeypatch.setattr(later_boards, "QUICK_STEPS", 0)
    monkeypatch.setattr(later_boards, "SCAN_PAUSE", 600)
    web = serve(patterns=["lb:*"])
    with Server(url) as server:
        until(lambda: any("t" in each["flags"] for each in raw.client_list()))

        def write():
            raw.zincrby("lb:plain", 1, "ana")
            raw.hincrby("lb:hash", "field")
            server.board("lb:weekly", rules={"every": "7d"}).submit("ana", 1)
            return sorted(web.site.published.names) == ["lb:plain", "lb:weekly"]

        until(write)
    raw.delete("lb:hash")


@pytest.mark.long
@pytest.mark.parametrize("view", ["", "view=projector", "view=overlay"])
def test_a_page_waits_for_a_patterns_first_board(serve, visit, raw, view):
    page = visit(serve(patterns=["lb:*"]), view)
    raw.zadd("lb:1", {"Firstcomer": 1})
    page.get_by_text("Firstcomer").first.wait_for()
