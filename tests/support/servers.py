"""Real servers on loopback."""

import socket
import time
from contextlib import ExitStack, contextmanager

import redis

from ranktop.embedded import server


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def free_port():
    return free_ports(1)[0]


def until(condition, seconds=20):
    """The first true result of `condition`. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


class Running:
    def __init__(self, port, process):
        self.port, self.process, self.url = port, process, f"redis://127.0.0.1:{port}"
        self.raw = redis.from_url(self.url, protocol=2, decode_responses=True)


@contextmanager
def running(folder, port=None, **settings):
    """A server with the given settings; underscores stand for hyphens."""
    folder.mkdir(parents=True, exist_ok=True)
    port = port or free_port()
    settings = {name.replace("_", "-"): value for name, value in settings.items()}
    with server.start(folder, {"port": port, "bind": "127.0.0.1", **settings}, disposable=True) as process:
        each = Running(port, process)
        with each.raw:
            yield each


def wait_for_next_season(board):
    label = board.seasons()[0].label
    until(lambda: board.seasons()[0].label != label)
