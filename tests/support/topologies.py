"""A cluster and a Sentinel group, from real servers on loopback."""

import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from ranktop.embedded import process, server
from tests.support.servers import free_ports, running, until

SLOTS = 16384
_NODE = {"cluster_enabled": "yes", "repl_diskless_sync_delay": 0}


@contextmanager
def cluster(folder, masters=3, settings=lambda port: {}):
    with ExitStack() as stack:
        ports = free_ports(2 * masters)
        nodes = [
            stack.enter_context(running(folder / str(port), port, cluster_port=bus, **_NODE, **settings(port)))
            for port, bus in zip(ports[:masters], ports[masters:], strict=True)
        ]
        for n, node in enumerate(nodes):
            node.raw.execute_command("CLUSTER", "ADDSLOTSRANGE", n * SLOTS // masters, (n + 1) * SLOTS // masters - 1)
            node.raw.execute_command("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(nodes):
            for other in range(n):
                node.raw.execute_command("CLUSTER", "MEET", "127.0.0.1", ports[other], ports[masters + other])
        until(lambda: all("cluster_state:ok" in node.raw.execute_command("CLUSTER", "INFO") for node in nodes), 60)
        yield nodes


@contextmanager
def cluster_replica(folder, nodes):
    """Gives the first node and a replica of it, which all the nodes know."""
    master, (port, bus) = nodes[0], free_ports(2)
    with running(folder / str(port), port, cluster_port=bus, **_NODE) as replica:
        identity = master.raw.execute_command("CLUSTER", "MYID")
        master.raw.execute_command("CLUSTER", "MEET", "127.0.0.1", port, bus)
        until(lambda: "cluster_state:ok" in replica.raw.execute_command("CLUSTER", "INFO"))
        replica.raw.execute_command("CLUSTER", "REPLICATE", identity)
        _until_it_confirms(master, replica)
        own = replica.raw.execute_command("CLUSTER", "MYID")
        until(lambda: all(own in node.raw.execute_command("CLUSTER", "NODES") for node in nodes))
        yield master, replica


def move_slot(nodes, key):
    """Migrate the slot of `key` to the next node, a key at a time, as `redis-cli --cluster reshard` does."""

    def ask(node, *words):
        return node.raw.execute_command("CLUSTER", *words)

    slot = ask(nodes[0], "KEYSLOT", key)
    source = next(node for node in nodes if ask(node, "COUNTKEYSINSLOT", slot))
    target = nodes[(nodes.index(source) + 1) % len(nodes)]
    ask(target, "SETSLOT", slot, "IMPORTING", ask(source, "MYID"))
    ask(source, "SETSLOT", slot, "MIGRATING", ask(target, "MYID"))
    while keys := ask(source, "GETKEYSINSLOT", slot, 1):
        source.raw.migrate("127.0.0.1", target.port, keys, 0, 5000)
    for node in (target, source, *nodes):
        ask(node, "SETSLOT", slot, "NODE", ask(target, "MYID"))


def replicate(primary, replica):
    primary.raw.config_set("repl-diskless-sync-delay", 0)
    replica.raw.replicaof("127.0.0.1", primary.port)
    _until_it_confirms(primary, replica)


def _until_it_confirms(primary, replica):
    """That can be a second after it shows as online."""
    until(lambda: replica.port in online_replicas(primary))
    count = len(online_replicas(primary))
    # A cluster does not replicate PUBLISH, and its first node holds this key's slot.
    pipeline = primary.raw.pipeline(transaction=False)
    until(lambda: pipeline.set("{demo}ready", "").delete("{demo}ready").wait(count, 100).execute()[-1] == count)


def online_replicas(primary):
    """Their ports."""
    listed = [each for each in primary.raw.info("replication").values() if isinstance(each, dict)]
    return [each["port"] for each in listed if each["state"] == "online"]


def patient(server):
    """A client that connects again and repeats its command, since Sentinel kills a server's clients in a failover."""
    retry = Retry(ConstantBackoff(0.01), 20)
    return redis.Redis("127.0.0.1", server.port, protocol=2, decode_responses=True, retry=retry)


def is_primary(server):
    with patient(server) as client:
        return client.info("replication")["role"] == "master"


@contextmanager
def replicated(folder):
    """Gives a primary and its replica."""
    with running(folder / "a") as primary, running(folder / "b") as replica:
        replicate(primary, replica)
        yield primary, replica


@contextmanager
def frozen(server):
    """The server keeps its connections and answers nothing. Gives a function that thaws it early."""
    pid = server.raw.info("server")["process_id"]
    os.kill(pid, signal.SIGSTOP)
    try:
        yield lambda: os.kill(pid, signal.SIGCONT)
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def sentinel_group(folder, replicas=1):
    """Gives the group's URL, its primary and each replica. Sentinel can promote only the first."""
    with ExitStack() as stack:
        primary, *others = (
            stack.enter_context(running(folder / str(n), replica_priority=100 if n < 2 else 0))
            for n in range(1 + replicas)
        )
        primary.raw.config_set("repl-diskless-sync-delay", 0)
        for each in others:
            each.raw.replicaof("127.0.0.1", primary.port)
        for each in others:
            replicate(primary, each)
        port, unused = free_ports(2)
        config = folder / "sentinel" / "sentinel.conf"
        config.parent.mkdir()
        config.write_text(
            f"port {port}\nbind 127.0.0.1\nsentinel monitor boards 127.0.0.1 {primary.port} 1\n"
            "sentinel down-after-milliseconds boards 1000\nsentinel failover-timeout boards 3000\n"
        )
        command = [server.find_program(), str(config), "--sentinel"]
        with process.Guarded(
            command, config.with_name("log"), disposable=True, environment={"LC_ALL": "C"}
        ) as sentinel:
            until(lambda: b"+slave" in sentinel.log.read_bytes())
            with redis.Redis("127.0.0.1", port, protocol=2) as client:
                links = ["ok"] * replicas
                until(lambda: [each["master-link-status"] for each in client.sentinel_slaves("boards")] == links)
            yield f"redis+sentinel://127.0.0.1:{unused},127.0.0.1:{port}/boards", primary, *others


def certificate(folder):
    """A self-signed certificate for 127.0.0.1, and its key."""
    paths = folder / "cert.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths
