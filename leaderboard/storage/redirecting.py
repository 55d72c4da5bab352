"""Sends the clients that a program makes for its real server to a test's own server."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from leaderboard.storage.context import IN_USE, BoardContext, Connection
from leaderboard.transport.address import STAND_INS, Address, stand_in_for
from leaderboard.transport.aio import AsyncTransport
from leaderboard.transport.blocking import BlockingTransport

K = TypeVar("K")
T = TypeVar("T")


@contextmanager
def redirected(servers: Collection[str | None], new: Address) -> Iterator[None]:
    with ExitStack() as stack:
        stack.callback(_replace, STAND_INS, dict(STAND_INS))
        STAND_INS.update(dict.fromkeys(servers, new))
        # A view has a transport of its own, which shares the state of the real one.
        states = {
            id(vars(transport)): transport
            for transport in (connection.transport for connection in _instances(Connection))
            if stand_in_for(transport.server, on_test_clock=transport.on_test_clock) is new
        }
        stack.callback(_forget_boards, states)
        for transport in states.values():
            stack.callback(_replace, vars(transport), dict(vars(transport)))
            kind = AsyncTransport if isinstance(transport, AsyncTransport) else BlockingTransport
            _replace(vars(transport), vars(kind(new, None, transport.retry_for)))
        _forget_boards(states)
        yield


def _instances(kind: type[T]) -> list[T]:
    return [each for reference in IN_USE.copy() if isinstance(each := reference(), kind)]


def _replace(contents: dict[K, T], new: dict[K, T]) -> None:
    contents.clear()
    contents.update(new)


def _forget_boards(states: Collection[int]) -> None:
    """Otherwise a client would take the first server's rules to have vanished from the second, and store them there."""
    for connection in _instances(Connection):
        if id(vars(connection.transport)) in states:
            connection.forget()
    for board in _instances(BoardContext):
        if id(vars(board.transport)) in states:
            board.state = board.connection.state_of(board.name, board.season, board.declared)
