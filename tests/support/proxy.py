"""TCP proxies on loopback, which lose replies on purpose or have a managed service's limits."""

import contextlib
import random
import socket
import threading

import hiredis
from redis.crc import key_slot


class Proxy:
    """`fate()` is asked about each reply to a writing script: None passes it, "cut" closes, "hole" goes silent."""

    def __init__(self, port):
        self.target, self.fate, self.faults, self.silent = port, lambda: None, 0, False
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.port = self._listener.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self._sockets = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _close(self._listener)
        self.cut_all()

    def lose(self, count, how="cut"):
        fates = iter([how] * count)
        self.fate = lambda: next(fates, None)

    def lose_at_random(self, share, seed=0):
        dice = random.Random(seed)
        self.fate = lambda: dice.choice(("cut", "cut", "cut early", "hole")) if dice.random() < share else None

    def cut_all(self):
        for each in list(self._sockets):
            _close(each)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = self._connect()
                except OSError:
                    client.close()
                    continue
                doom = [None]
                self._sockets |= {client, server}
                for pair in ((client, server, doom, True), (server, client, doom, False)):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _connect(self):
        if self.target is None:
            raise ConnectionRefusedError
        return socket.create_connection(("127.0.0.1", self.target))

    def _new_filter(self):
        """A function that may change what one client sends."""
        return bytes

    def _pump(self, source, sink, doom, upstream):
        edit = self._new_filter() if upstream else bytes
        with contextlib.suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if upstream and not doom[0] and (b"\nEVALSHA\r" in data or b"\nEVAL\r" in data):
                    doom[0] = self.fate()
                    self.faults += doom[0] is not None
                if doom[0] == "cut early" or (doom[0] == "cut" and not upstream):
                    break
                if not self.silent and (upstream or not doom[0]):
                    sink.sendall(edit(data))
        for each in (source, sink):
            self._sockets.discard(each)
            _close(each)


class LimitedProxy(Proxy):
    """Refuses the commands in `absent`, and with `cross_slot` gives that error for keys of several slots."""

    def __init__(self, port, absent=(), cross_slot=None):
        self.absent, self.cross_slot, self.refused = absent, cross_slot, []
        super().__init__(port)

    def _new_filter(self):
        reader = hiredis.Reader()

        def edit(data):
            reader.feed(data)
            return b"".join(hiredis.pack_command(self._allowed(*command)) for command in iter(reader.gets, False))

        return edit

    def _allowed(self, name, *arguments):
        """The command, or a script that gives its error, so that replies keep their order."""
        verb, keys = name.decode().upper(), ()
        if verb.startswith("EVAL"):
            keys = arguments[2 : 2 + int(arguments[1])]
        elif verb in ("DEL", "UNLINK", "EXISTS", "MGET", "RENAME"):
            keys = arguments
        if verb in self.absent:
            error = f"ERR unknown command '{verb}'"
        elif self.cross_slot and len(set(map(key_slot, keys))) > 1:
            error = self.cross_slot
        else:
            return name, *arguments
        self.refused.append(verb)
        return "EVAL_RO", "return {err = ARGV[1]}", "0", error


def _close(each):
    with contextlib.suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
