from contextlib import ExitStack

import pytest

from tests.support.web import chromium, chromium_path, serving


@pytest.fixture
def serve(url):
    """Starts a web server for these boards, on the test's Redis server unless `at` names another."""
    with ExitStack() as stack:
        yield lambda *names, at=url, **settings: stack.enter_context(serving(at, *names, **settings))


@pytest.fixture
def web(serve):
    return serve("b")


@pytest.fixture
def b(blocking):
    return blocking.board("b")


@pytest.fixture
def arena(blocking, clock):
    """p0 to p5 are in the first cohort of low, and p6 to p8 in its second. star is in high."""
    game = blocking.game("arena")
    game.create(leagues=["low", "high"], every="1h", cohort=6, promote=1, title="The Arena")
    game.submit_many((f"p{n}", 10 + n) for n in range(9))
    game.assign("star", "high")
    game.submit("star", 5)
    return game


# Playwright keeps an event loop running, so it must stop before another module's asyncio tests.
@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("the page is tested in Chromium, and there is none on the path")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, serve):
    """Opens a page. It may throw no error, break no rule of its policy, and fetch nothing from elsewhere."""
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    problems, contexts = [], []

    def visit(web, query="", size=(390, 844), path=None, **settings):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Failed to load resource" in line.text or problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(web.url) or problems.append(request.url))
        page.goto(web.url + (path or f"?{query}"))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems
