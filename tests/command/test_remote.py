"""A sheet at a URL, on a server of the test's own."""

import gzip
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from ranktop import remote
from ranktop.results import FileError
from ranktop.results.formats import source
from tests.support import terminal as terminals
from tests.support.servers import free_port, until
from tests.support.sheet_server import KEY, SheetServer, hasty_ranktop
from tests.support.workbooks import workbook

SHEET = "\ufeffQuiz night,\r\nTeam,Points\r\nZoë's Owls,6\r\n\r\n Bats ,4".encode()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(remote, "_sheets", {})
    with SheetServer(SHEET) as site:
        yield site


@pytest.mark.parametrize(
    ("link", "export"),
    [
        ("d/K-1/edit#gid=7", "d/K-1/export?format=csv&gid=7"),
        ("u/0/d/K/edit?gid=1#gid=7", "d/K/export?format=csv&gid=7"),
        ("d/K/edit?usp=sharing", "d/K/export?format=csv"),
        ("d/K/edit?resourcekey=0-r&gid=7#range=A1", "d/K/export?format=csv&resourcekey=0-r&gid=7"),
        ("d/K/", "d/K/export?format=csv"),
        ("d/e/2PACX-K/pubhtml?gid=7&single=true", "d/e/2PACX-K/pub?output=csv&single=true&gid=7"),
        ("d/K/export?format=xlsx", "d/K/export?format=xlsx"),
        ("d/e/K/pub?output=csv", "d/e/K/pub?output=csv"),
    ],
)
def test_a_browsers_link_becomes_its_export(link, export):
    start = "https://sheets.invalid/spreadsheets/"
    assert remote.export_address(start + link) == start + export


def test_a_link_is_printed_saved_privately_and_imported(site, ranktop, blocking):
    done = ranktop("show", site.link, "--format=csv", "--order=asc", "--save=quiz.toml")
    assert done.stdout.splitlines()[1:] == ["1,Bats,4", "2,Zoë's Owls,6"]
    assert [path for path, _ in site.requests] == [f"/spreadsheets/d/{KEY}/export?format=csv&gid=7"]
    assert "the shared sheet: players from" in done.stderr
    assert Path("quiz.toml").stat().st_mode & 0o777 == 0o600

    book = gzip.compress(workbook([["Team", "Points"], ["Larks", 2], ["Owls", 3]]))
    site.answer = lambda to: to.send(
        *((200, {"Content-Encoding": "gzip"}, book) if to.path == "/moved" else (307, {"Location": "/moved"}, b""))
    )
    assert KEY not in done.stderr + ranktop("import", "quiz", "quiz.toml").stderr
    assert blocking.board("quiz").get_top() == [("Larks", 2), ("Owls", 3)]


def test_no_refusal_has_the_address(site, ranktop):
    site.answer = 403, {}, b""
    for arguments, said in [
        (["show", site.link], "the shared sheet: it is not shared"),
        (["show", site.link, site.link.replace("usp=sharing", "")], "count its scores twice"),
        (["show", site.link.replace("http", "htp")], "copy the link again"),
        (["import", site.link], "name the board first"),
    ]:
        message = ranktop(*arguments, status=None).stderr
        assert (said in message, KEY in message, "127.0.0.1" in message) == (True, False, False), message


def trickle(start):
    def answer(to):
        to.wfile.write(start)
        for _ in range(500):
            to.wfile.write(b"x")
            time.sleep(0.01)

    return answer


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((200, {}, b"\n<!DOCTYPE html><title>Sign in"), "Anyone with the link"),
        ((200, {"Content-Type": "text/html"}, b"<p>Sign in</p>"), "Anyone with the link"),
        ((401, {}, b""), "Anyone with the link"),
        ((404, {}, b""), "HTTP 404; check the link"),
        ((302, {"Location": "file:///no/such/sheet.csv"}, b""), "by http or https"),
        ((302, {"Location": "/again"}, b""), "by http or https"),
        ((200, {"Content-Length": 900}, SHEET), "broke off"),
        ((200, {"Content-Length": 1001}, b""), "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(1001), mtime=0)), "larger than the limit"),
        (trickle(b"HTTP/1.1 200 OK\r\nSlow: "), "did not arrive within"),
        (trickle(b"HTTP/1.1 200 OK\r\n\r\n"), "did not arrive within"),
    ],
    ids=range(11),
)
def test_a_bad_answer_is_explained(site, monkeypatch, answer, said):
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    monkeypatch.setattr(remote, "LIMIT_SECONDS", 0.2 if callable(answer) else 20)
    site.answer = answer
    with pytest.raises(FileError, match=said):
        remote.sheet_at(site.link).content()


def test_a_date_is_a_condition_only_once_its_second_is_over(site, monkeypatch):
    monkeypatch.setattr(remote, "POLL_SECONDS", 0)
    dates = [f"Mon, 04 Jan 2027 12:00:0{second} GMT" for second in (0, 5, 9)]
    for now in dates:
        site.answer = 200, {"Last-Modified": dates[0], "Date": now, "Content-Type": "text/html"}, SHEET
        remote.sheet_at(site.link).poll()
    assert [headers["If-Modified-Since"] for _, headers in site.requests] == [None, None, dates[0]]


def test_import_follows_each_download_as_whole(site, url, blocking, tmp_path):
    site.body = b"Team,Points\n" + b"".join(b"t%d,%d\n" % (n, n) for n in range(9))
    command = [hasty_ranktop(tmp_path), "import", "quiz", site.link, "--follow", "--url", url]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            until(lambda: blocking.board("quiz").size() == 9 and site.requests[-1][1]["If-None-Match"])
            site.body = b"Team,Points\nOwls,1"
            until(lambda: blocking.board("quiz").get_top() == [("Owls", 1)])
        finally:
            process.terminate()
        log = process.stderr.read()
    assert ("Following the shared sheet" in log, "Not applied" in log, KEY in log) == (True, False, False), log


def test_an_outage_keeps_the_standings_and_the_address_is_nowhere(site, tmp_path, monkeypatch):
    monkeypatch.setattr(terminals, "RANKTOP", hasty_ranktop(tmp_path))
    port, before = free_port(), set(tmp_path.iterdir())
    with terminals.Terminal("show", site.link, "--web", f"--port={port}") as terminal:
        terminal.shows("Quiz night", "Bats")
        site.answer = 503, {}, b""
        terminal.shows("Not updated", "the shared sheet: its server answers HTTP 503", "Bats")
        page = httpx.get(f"http://127.0.0.1:{port}/api/standings?board=shared-sheet").text
        site.answer = None
        until(lambda: "Not updated" not in terminal.text())
        site.body = SHEET + b"\r\nLarks,321"
        terminal.shows("321")
        terminal.press("q")
        assert terminal.exit_status() == 0
    assert "Bats" in page
    assert not any(secret in page + terminal.output.decode() for secret in (KEY, site.host))
    assert set(tmp_path.iterdir()) == before
