"""Makes blocking calls under a storm of signals. It runs as a program, since a failure may crash the interpreter."""

import gc
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import redis

from leaderboard import Server
from tests.support.clients import client_for


def main(url, kind, rounds):
    if kind == "url":
        server = Server(f"{url}?max_connections=1", retry_for=0)
    else:
        server = Server(client=client_for(redis, url, cluster=kind == "cluster", max_connections=1), retry_for=0)
    board, other, dice = server.board("interrupted"), server.board("{interrupted}:handler"), random.Random(0)
    board.submit_many([("one", 1), ("two", 2)], mode="set")
    board.set_profile("one", {"username": "One"})
    other.add_player("three", 3)
    events, raised, finished = board.events(), [], threading.Event()

    def handler(*_):
        if dice.random() < 0.2:
            assert other.get_score("three") == 3
        # The second is what a socket raises too, and must not be taken for that.
        raised.append(dice.choice([KeyboardInterrupt, TimeoutError])("timed out"))
        raise raised[-1]

    calls = [
        lambda: board.get_score("one") == 1,
        lambda: board.update_score("two", 0) == 2,
        lambda: board.update_score("busy", 1) > 0,
        lambda: board.profiles(["one"]) == {"one": {"username": "One"}},
        lambda: server.submit_to([board, "{interrupted}:twin"], "two", 0)["interrupted"].score == 2,
        lambda: board.submit_each([{"player": "two", "score": 0}] * 2)[1].score == 2,
        lambda: events.get(0) is None or True,
        lambda: "interrupted" in server.names(),
    ]

    def call_until_interrupted():
        signal.setitimer(signal.ITIMER_REAL, dice.uniform(0.00001, 0.001))
        while True:
            assert dice.choice(calls)(), "a reply went to the wrong call"
            assert not raised, "the handler's exception was swallowed"

    def interrupt_once():
        try:
            # The loop has a function of its own, since Python 3.14 leaves its jump back outside a `try` around it.
            call_until_interrupted()
        except (KeyboardInterrupt, TimeoutError) as error:
            raised.remove(error)
        assert board.get_score("two") == 2

    def compete_for_the_connection():
        while not finished.is_set():
            assert other.get_score("three") == 3
            time.sleep(0.0005)

    # Python ignores an exception that is raised inside a finalizer, so let those of the set-up's garbage run first.
    gc.collect()
    signal.signal(signal.SIGALRM, handler)
    with ThreadPoolExecutor(1) as threads:
        rival = threads.submit(compete_for_the_connection)
        try:
            for _ in range(rounds):
                interrupt_once()
        finally:
            finished.set()
        rival.result()
    board.submit("last", 1)
    while events.get(10).player != "last":
        pass
    assert board.delete()
    assert other.delete()
    server.board("{interrupted}:twin").delete()
    print("done")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
