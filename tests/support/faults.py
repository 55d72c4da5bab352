"""Faults for a board whose writers are at work. They come by the count of calls, and never by the clock."""

import math
import pickle
import signal
import subprocess
import sys
import threading
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from leaderboard.storage import keys
from tests.support import plays, topologies
from tests.support.plays import NAME
from tests.support.proxy import Proxy
from tests.support.servers import durable, running, until


class Fault:
    """Starts its own server or cluster. The first of `nodes` always has the board."""

    strikes = 3, 40
    """How many the quick form has, and the long form."""
    query, is_durable = "", False

    def __init__(self, stack, folder, *, cluster, calls, long):
        """`calls` are all that the writers will make."""

        def settings(port):
            return durable(folder / f"data-{port}") if self.is_durable else {}

        self.stack, self.folder, self.cluster, self.calls, self.long = stack, folder, cluster, calls, long
        self.wanted = self.strikes[long]
        if cluster:
            self.nodes = stack.enter_context(topologies.cluster(folder, 2, settings))
        else:
            self.nodes = [stack.enter_context(running(folder / "server", **settings(0)))]
        self.url, self.count = self.nodes[-1].url + self.query, 0
        self.prepare()
        self._striker, self._strike = stack.enter_context(ThreadPoolExecutor(1)), None
        self._made, self._counting, self._is_awaited = 0, threading.Lock(), False

    @property
    def raw(self):
        return self.nodes[0].raw

    def prepare(self):
        pass

    def make(self, call, board):
        """The call's reply. A strike that is due runs beside this call and those that follow."""
        with self._counting:
            self._made += 1
            # Evenly spaced, and off the simple fractions at which an act may end.
            if self.count < self.wanted and self._made / len(self.calls) > (self.count + 0.7) / (self.wanted + 0.7):
                self.wait()
                self._strike, self.count = self._striker.submit(self.strike), self.count + 1
        return call(board)

    def wait(self):
        self._is_awaited = True
        if self._strike:
            self._strike.result()
        self._is_awaited = False

    def check(self, retries):
        """That the fault happened. A quick form's few calls could all be over before a late strike."""
        assert self.count == self.wanted
        assert retries or not self.long

    def errors(self, code):
        return sum(node.raw.info("errorstats").get(f"errorstat_{code}", {}).get("count", 0) for node in self.nodes)


class LostReplies(Fault):
    """Besides the strikes, which drop every connection, one write in twenty loses its request or its reply."""

    query = "?socket_timeout=0.25"

    def prepare(self):
        self.proxy = self.stack.enter_context(Proxy(self.nodes[0].port))
        self.proxy.lose_at_random(0.05)
        self.url = self.proxy.url + self.query
        if self.cluster:
            # Both nodes must then give the proxy as the board's address.
            self.raw.config_set("cluster-announce-port", self.proxy.port)
            until(lambda: f":{self.proxy.port}@" in self.nodes[1].raw.execute_command("CLUSTER", "NODES"))

    def strike(self):
        self.proxy.cut_all()

    def check(self, retries):
        super().check(retries)
        assert min(retries, self.proxy.faults) >= 3
        self.count += self.proxy.faults


class ScriptFlush(Fault):
    strikes = 10, 100

    def strike(self):
        self.raw.script_flush()

    def check(self, retries):
        assert self.count == self.wanted
        assert self.errors("NOSCRIPT") > self.raw.info("memory")["number_of_cached_scripts"]


class KilledServer(Fault):
    strikes, is_durable = (2, 12), True

    def prepare(self):
        self._runs = {self.raw.info("server")["run_id"]}
        if self.cluster:
            # A node takes no writes for its first two seconds.
            self.wanted = max(1, self.wanted // 6)

    def strike(self):
        self.nodes[0].restart()
        self._runs.add(self.raw.info("server")["run_id"])
        if self.cluster:
            until(lambda: "cluster_state:ok" in self.raw.execute_command("CLUSTER", "INFO"))

    def check(self, retries):
        super().check(retries)
        assert len(self._runs) == self.count + 1


class KilledWriter(Fault):
    """A call of many steps is begun by a process that dies in the middle of it. The writer then repeats the call."""

    UNKNOWN = "the reply went to a writer that was killed"

    def prepare(self):
        """The first call of each sort is doomed, and in the long form also the last, with a write on its way."""
        sorts = defaultdict(list)
        for call in self.calls:
            if call.func in _STEPS_BEFORE_DEATH:
                sorts[call.func, "singly" in call.keywords].append(call)
        self._doomed = {each[-1]: True for each in sorts.values() if self.long}
        self._doomed |= {each[0]: False for each in sorts.values()}
        self._cut_short = set()

    def make(self, call, board):
        if call not in self._doomed:
            return call(board)
        repeatable = partial(call, id=uuid.uuid4()) if call.func is plays.batch else call
        done = subprocess.run(
            [sys.executable, "-m", "tests.support.doomed"],
            input=pickle.dumps((self.url, repeatable, _STEPS_BEFORE_DEATH[call.func], self._doomed[call])),
            cwd=Path(__file__).parents[2],
            capture_output=True,
        )
        assert done.returncode in (0, -signal.SIGKILL), done.stderr.decode()
        # Rather than wait ten seconds for the dead writer's lock to lapse.
        if (token := self.raw.get(lock := keys.metadata(NAME, "lock"))) and token.encode() in done.stdout:
            self.raw.pexpire(lock, 100)
        with self._counting:
            self.count += bool(done.returncode)
        if _finish(repeatable, board) and done.returncode:
            self._cut_short.add(call.func)
        return self.UNKNOWN

    def check(self, retries):
        whole = {call.func.__name__ for call in self._doomed if call.func not in self._cut_short}
        assert not whole, f"never cut short: {whole}"


_STEPS_BEFORE_DEATH = {plays.batch: math.inf, plays.undo_many: 1, plays.reveal: 1, plays.unfreeze: 2}
"""The first step of `unfreeze` only takes the lock."""


def _finish(call, board):
    """Repeats the call. Returns whether the board showed it to be unfinished."""
    if call.func is plays.batch:
        return board.batch_progress(call.keywords["id"]) < call(board).applied
    if call.func is plays.unfreeze:
        was_frozen = board.rules().frozen
        call(board)
        return was_frozen
    return bool(call(board))


class MovedSlot(Fault):
    strikes = 3, 20

    def strike(self):
        # A node that has not heard of the last move could claim the slot under an epoch that is too low.
        until(lambda: len({_epoch(node) for node in self.nodes}) == 1)
        topologies.move_slot(self.nodes, NAME)
        self.nodes.reverse()

    def check(self, retries):
        assert self.count == self.wanted
        assert self.errors("MOVED")


def _epoch(node):
    return node.raw.execute_command("CLUSTER", "INFO").partition("cluster_current_epoch:")[2].split()[0]


class Failover(Fault):
    """The master is killed, and its replica takes over and gets a replica of its own."""

    strikes, query = (1, 2), "?replicas=1"

    def prepare(self):
        _, self._replica = self.stack.enter_context(topologies.cluster_replica(self.folder, self.nodes))

    def strike(self):
        until(lambda: len({_epoch(node) for node in (*self.nodes, self._replica)}) == 1)
        # The replica cannot log in again, so the master dies with writes that only it has.
        self._replica.raw.config_set("masterauth", "wrong", "masteruser", "nobody")
        self.raw.client_kill_filter(_type="replica")
        until(lambda: self.raw.info("clients")["blocked_clients"] or self._is_awaited)
        self.nodes[0].process.stop()
        self.nodes[0] = self._replica
        self.raw.execute_command("CLUSTER", "FAILOVER", "TAKEOVER")
        assert topologies.is_primary(self.nodes[0])
        self.prepare()


FAULTS = {
    "lost replies": LostReplies,
    "script flush": ScriptFlush,
    "killed server": KilledServer,
    "killed writer": KilledWriter,
    "moved slot": MovedSlot,
    "failover": Failover,
}
ONLY_ON_A_CLUSTER = "moved slot", "failover"
