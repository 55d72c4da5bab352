"""A writer that makes the pickled call on its input, and is killed with SIGKILL between two of that call's steps."""

import os
import pickle
import signal
import socket
import sys

from leaderboard import Server
from tests.support.plays import NAME, batch


def main(url, call, steps, sends_another):
    """It dies once the server has taken so many writes, just before or after sending the next. It prints them all.

    A batch dies after its first step instead, since a late row takes several writes.
    """
    send = socket.socket.sendall

    def send_or_die(connection, data):
        nonlocal steps
        is_write = b"\nEVALSHA\r" in data or b"\nEVAL\r" in data
        if steps or sends_another or not is_write:
            send(connection, data)
        if is_write:
            os.write(sys.stdout.fileno(), data)
            if not steps:
                os.kill(os.getpid(), signal.SIGKILL)
            steps -= connection.recv(1, socket.MSG_PEEK) != b"-"

    def doom(_rows):
        nonlocal steps
        steps = 0

    socket.socket.sendall = send_or_die
    call(Server(url).board(NAME), **{"progress": doom} if call.func is batch else {})


if __name__ == "__main__":
    main(*pickle.load(sys.stdin.buffer))
