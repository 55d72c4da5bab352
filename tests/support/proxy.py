"""A TCP proxy on loopback that loses replies on purpose."""

import contextlib
import random
import socket
import threading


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

    def _pump(self, source, sink, doom, upstream):
        with contextlib.suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if upstream and not doom[0] and (b"\nEVALSHA\r" in data or b"\nEVAL\r" in data):
                    doom[0] = self.fate()
                    self.faults += doom[0] is not None
                if doom[0] == "cut early" or (doom[0] == "cut" and not upstream):
                    break
                if not self.silent and (upstream or not doom[0]):
                    sink.sendall(data)
        for each in (source, sink):
            self._sockets.discard(each)
            _close(each)


def _close(each):
    with contextlib.suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
