"""Every page in Firefox and WebKit. `make browsers` runs this, and with $PICTURES set it leaves pictures there."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.servers import free_port, until

LONG = "The Red Lion's Most Honourable Society of Quizzical Minds"


class Browser:
    """Mozilla's own driver and Selenium's differ in these few calls."""

    def __init__(self, name, driver, navigate, resize, png):
        self.name, self.driver, self._navigate, self._resize, self._png = name, driver, navigate, resize, png

    def open(self, url, width, height):
        self._resize(width=width, height=height)
        self._navigate(url)

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText).join('|')"
        return self.driver.execute_script(script, *([[selector]] if self.name == "firefox" else [selector]))

    def shows(self, selector, *texts):
        until(lambda: all(text in self.text(selector) for text in texts), 60)

    def find(self, selector):
        return until(lambda: [e for e in self.driver.find_elements("css selector", selector) if e.is_displayed()])[0]

    def tap(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def look(self, title):
        assert self.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("PICTURES"):
            Path(folder, f"{self.name}-{title}.png").write_bytes(self._png())


@contextmanager
def firefox():
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    # The driver deletes any file that is named as its log, so that must never be os.devnull.
    driver = Marionette(bin=program, port=free_port(), headless=True, gecko_log="-")
    try:
        driver.start_session()
        png = lambda: driver.screenshot(format="binary", full=False)  # noqa: E731
        yield Browser("firefox", driver, driver.navigate, driver.set_window_rect, png)
    finally:
        driver.cleanup()


@contextmanager
def webkit():
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    options = WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with WebKitGTK(options, WebKitGTKService(shutil.which("WebKitWebDriver"))) as driver:
        yield Browser("webkit", driver, driver.get, driver.set_window_size, driver.get_screenshot_as_png)


@pytest.mark.timeout(300)
@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_quiz_on_every_page(start, serve, b):
    b.create(history="all", title="Red Lion Quiz")
    web, teams = serve("b", secret="secret"), ["Søren's Owls", f"{LONG} A", f"{LONG} B"]
    with start() as browser:
        browser.open(f"{web.url}scorekeeper#secret", 450, 850)
        browser.tap("[data-kind=rounds]")
        for team in teams:
            browser.find("#name").send_keys(team)
            browser.tap("#name-save")
        browser.tap("#name-close", "#teams .team")
        for score in ("3.5", "7", "7"):
            browser.tap(*(f"#keys [value='{key}']" for key in score), "#save")
        browser.tap("#start-round", "[data-points='1']")
        browser.shows("#status", "All saved")
        browser.look("scorekeeper")
        assert dict(b.get_top()) == dict(zip(teams, [4.5, 7, 7], strict=True))

        browser.open(web.url, 450, 850)
        browser.shows("#table", *teams)
        browser.find("#query").send_keys("owls soren")
        browser.tap("#matches button")
        b.submit(teams[0], 2, round="2")
        browser.shows("#follow", teams[0], "5.5")
        browser.look("phone")

        browser.open(f"{web.url}?view=overlay&theme=dark", 600, 550)
        browser.shows("#table", teams[0], "5.5")
        browser.look("overlay")

        b.freeze()
        b.submit_many([(team, 2, None, "3") for team in teams])
        browser.open(f"{web.url}?view=projector", 1280, 800)
        for waiting in (3, 2, 1):
            browser.shows("#state", f"{waiting} waiting")
            b.reveal()
        browser.shows("[data-act=finale] #announcement", *teams[1:])
        browser.look("projector")
