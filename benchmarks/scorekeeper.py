"""From a tap on a scorekeeper's page to the projector's, on `ranktop host` with its own durable server."""

import random
import statistics
import subprocess
import tempfile
import time

from benchmarks.rig import Table, figure
from tests.support.scorekeeper import Phone
from tests.support.servers import free_port
from tests.support.terminal import RANKTOP, Terminal
from tests.support.web import chromium

TEAMS, TAPS = [f"Team {number}" for number in range(1, 24)], 100

_NOTE_TAPS = "addEventListener('pointerup', () => { window.tappedAt = Date.now() }, true)"
_WHEN_SHOWN = """([selector, text]) => {
    window.shownAt = new Promise((resolve) => {
        const check = () => document.querySelector(selector)?.textContent === text
            ? resolve(Date.now()) : requestAnimationFrame(check);
        check();
    });
}"""


def run() -> Table:
    port, delays = free_port(), {"saved, on the phone": [], "on the projector": []}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        host = "host", "quiz", f"--dir={folder}", "--url="
        with Terminal(*host, f"--port={port}") as terminal:
            terminal.shows("scorekeepers")
            phone = Phone(browser.new_page(viewport={"width": 390, "height": 844}))
            phone.page.goto(subprocess.check_output([RANKTOP, *host, "--link"], text=True).strip())
            phone.start("Rounds", TEAMS)
            phone.choose(TEAMS[0])
            phone.page.evaluate(_NOTE_TAPS)
            projector = browser.new_page(viewport={"width": 1920, "height": 1080})
            projector.goto(f"http://127.0.0.1:{port}/?view=projector&seconds=3600")
            cells = (phone.page, "#teams strong"), (projector, "#table td.score")
            for total in range(1, TAPS + 1):
                time.sleep(random.uniform(0.3, 0.5))
                terminal.text()
                for page, selector in cells:
                    page.evaluate(_WHEN_SHOWN, [selector, str(total)])
                phone.tap("+1")
                for each, (page, _) in zip(delays.values(), cells, strict=True):
                    each.append(page.evaluate("shownAt") - phone.page.evaluate("tappedAt"))
    rows = [(name, *(f"{figure(of(each))} ms" for of in (statistics.median, max))) for name, each in delays.items()]
    return [("after a tap, the score is", "median", "slowest"), *rows]
