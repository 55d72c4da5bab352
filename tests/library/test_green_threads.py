"""The blocking classes in a program that eventlet or gevent has patched."""

import subprocess
import sys

import pytest

PATCHES = {
    "eventlet": "import eventlet; eventlet.monkey_patch()",
    "gevent": "from gevent import monkey; monkey.patch_all()",
}
PROGRAM = """
import sys, threading, time
import redis
from leaderboard import Server

url, kind = sys.argv[1:]
server = Server(url) if kind == "url" else Server(client=redis.from_url(url))
board = server.board("b")
board.submit("first", 1)
time.sleep(0.02)
board.submit("first", 1)

def play(player):
    for _ in range(5):
        board.submit(player, 1)

with board.events() as events:
    threads = [threading.Thread(target=play, args=(f"p{n}",)) for n in range(10)]
    for thread in threads:
        thread.start()
    print(sum(events.get(20).type == "score" for _ in range(50)))
    for thread in threads:
        thread.join()
server.close()
"""


@pytest.mark.parametrize("kind", ["url", "client"])
@pytest.mark.parametrize("library", PATCHES)
def test_writers_share_two_connections_beside_a_subscription(url, blocking, library, kind):
    command = [sys.executable, "-W", "ignore", "-c", PATCHES[library] + PROGRAM, f"{url}?max_connections=2", kind]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.stdout == "50\n", done.stderr
    assert dict(blocking.board("b").get_top(20)) == {"first": 2} | {f"p{n}": 5 for n in range(10)}
