import asyncio
import itertools
import socket
import zlib
from contextlib import closing

import pytest

from leaderboard import AsyncServer, Clock, Server
from tests.support.blocking import Driven
from tests.support.launcher import Launcher
from tests.support.proxy import Proxy
from tests.support.releases import SECOND_RELEASE, Translated, imported
from tests.support.servers import running
from tests.support.terminal import RANKTOP


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the tests marked long too, and the others at full length")
    parser.addoption("--update-snapshots", action="store_true", help="accept the screens as they are now")


def is_long(item):
    is_left_out = item.get_closest_marker("sampled") and zlib.crc32(item.name.encode()) % 3
    return is_left_out or item.get_closest_marker("long")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in filter(is_long, items):
        item.add_marker("long")
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=list(filter(is_long, items)))
        items[:] = itertools.filterfalse(is_long, items)


@pytest.fixture(autouse=True)
def private_environment(tmp_path, monkeypatch):
    """No test may see or touch the settings, data or server of whoever runs it."""
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("REDIS_URL", f"unix://{tmp_path}/none")
    for name in ("NO_COLOR", "COLUMNS", "LINES", "RANKTOP_PASSWORD", "RANKTOP_TOKEN"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def clock(shared_server):
    """A test that takes this can move the time, for every client with `url`. The others run the production scripts."""
    shared_server.raw.flushall()
    with closing(Clock(shared_server.url)) as clock:
        yield clock


@pytest.fixture
def url(shared_server, request):
    """An empty server. Afterwards, deleting every board must leave no key but players' own profiles."""
    raw = shared_server.raw
    raw.flushall()
    url = request.getfixturevalue("clock").url if "clock" in request.fixturenames else shared_server.url
    yield url
    with Server(url) as server:
        for name in server.names():
            server.board(name).delete()
    shared = "ranktop:profile:", "ranktop:test-clock"
    leaked = [key for key in raw.scan_iter() if not key.startswith(shared) and raw.ttl(key) == -1]
    assert not leaked


@pytest.fixture
def raw(url, shared_server):
    """A plain client, standing for another program."""
    return shared_server.raw


@pytest.fixture
def blocking(url):
    with Server(url) as server:
        yield server


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request):
    """Opens a `Server`, and in a second run of the test an `AsyncServer`."""
    opened = []
    with asyncio.Runner() as runner:

        def open_server(*args, **kwargs):
            if request.param == "blocking":
                opened.append(Server(*args, **kwargs))
            else:
                opened.append(Driven(AsyncServer(*args, **kwargs), runner))
            return opened[-1]

        yield open_server
        for server in opened:
            server.close()


@pytest.fixture
def server(connect, url):
    return connect(url)


@pytest.fixture
def board(server):
    return server.board("scores")


@pytest.fixture(scope="session")
def launchers():
    """Forks share a hash seed, so two take turns: what one run stores must mean the same to the next."""
    with closing(Launcher(RANKTOP)) as first, closing(Launcher(RANKTOP)) as second:
        yield itertools.cycle([first, second])


@pytest.fixture
def ranktop(url, launchers, monkeypatch):
    """Runs the installed command against the test's server, and checks its exit status. None is any but 0."""
    monkeypatch.setenv("REDIS_URL", url)

    def run(*arguments, status=0, stdin=""):
        done = next(launchers).run(map(str, arguments), stdin)
        assert "Traceback" not in done.stderr
        assert done.returncode == status or (status is None and done.returncode), done.stderr
        return done

    return run


@pytest.fixture
def proxy(shared_server, url):
    with Proxy(shared_server.port) as proxy:
        yield proxy


@pytest.fixture
def round_trips(monkeypatch):
    """Counts the times that a blocking call turns from sending to receiving."""
    log = []
    for method in ("sendall", "recv_into"):

        def logged(self, *arguments, method=method, real=getattr(socket.socket, method)):  # noqa: B008
            log.append(method[0])
            return real(self, *arguments)

        monkeypatch.setattr(socket.socket, method, logged)

    def count(call):
        log.clear()
        call()
        return "".join(log).count("sr")

    return count


@pytest.fixture(scope="session")
def second_release(tmp_path_factory):
    with imported(SECOND_RELEASE, "second_release", tmp_path_factory.mktemp("release")) as release:
        yield release


@pytest.fixture
def second_release_server(second_release, url):
    """A blocking `Server` of release 0.2.0."""
    with second_release.Server(url) as server:
        yield Translated(server, second_release)
