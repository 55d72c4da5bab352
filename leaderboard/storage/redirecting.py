"""Sends the clients that a program has made already to a test's own server."""

import gc
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from leaderboard.storage.context import BoardContext, Connection
from leaderboard.transport.address import Address
from leaderboard.transport.base import Transport

T = TypeVar("T")


@contextmanager
def redirected(old: Collection[Address | None], new: Address) -> Iterator[None]:
    """The garbage collector finds the clients, so that nothing has to keep track of them in production."""
    transports = [
        each.transport for each in _instances(Connection) if each.transport.address in old and each.view is None
    ]
    with ExitStack() as stack:
        stack.callback(_forget_boards, transports)
        for transport in dict.fromkeys(transports):
            stack.callback(_set_state, transport, dict(vars(transport)))
            _set_state(transport, vars(type(transport)(new, None, transport.retry_for)))
        _forget_boards(transports)
        yield


def _instances(kind: type[T]) -> list[T]:
    return [each for each in gc.get_referrers(kind) if type(each) is kind]


def _set_state(transport: Transport, state: dict[str, object]) -> None:
    """In place, since the transport's views share it."""
    vars(transport).clear()
    vars(transport).update(state)


def _forget_boards(transports: list[Transport]) -> None:
    """A client that remembered one server's rules would take them to have vanished from the other, and store them."""
    if not transports:
        return
    states = {id(vars(each)) for each in transports}
    for connection in _instances(Connection):
        if id(vars(connection.transport)) in states:
            connection.forget()
    for board in _instances(BoardContext):
        if id(vars(board.transport)) in states:
            board.state = board.connection.state_of(board.name, board.season, board.declared)
