"""What redis-py raises, and the library's error for each reply that refuses."""

import logging

from redis import exceptions
from redis.asyncio.sentinel import MasterNotFoundError as AsyncMasterNotFoundError
from redis.exceptions import ResponseError as ErrorReply
from redis.sentinel import MasterNotFoundError

from leaderboard.model.errors import LeaderboardError, NotPermittedError, ServerRefusedError, WrongTypeError
from leaderboard.transport.signals import raise_if_interrupted

__all__ = ["ErrorReply"]

FAULTS = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
NO_ANSWER = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.InvalidResponse,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    OSError,
)
"""The server could not be reached, or cannot serve for now."""
NO_PRIMARY = "no Sentinel knows of a primary"
_CONSEQUENCES = {
    "INFO": "writes do not wait for a replica, and the eviction policy is not checked",
    "WAIT": "writes do not wait for a replica",
    "UNSUBSCRIBE": "the events of closed subscriptions keep arriving until the last one is closed",
}
_log = logging.getLogger("leaderboard")


class NotSentError(exceptions.ConnectionError):
    """There was no connection to send the command on."""

    def __init__(self, cause: str, *, unreachable: bool = False) -> None:
        """`unreachable` means that nothing accepts connections at the address."""
        super().__init__(cause)
        self.unreachable = unreachable


class DroppedError(exceptions.ConnectionError):
    """A connection that had worked was closed, or its server changed, in mid-call. Another attempt may well work."""


class UnconfirmedError(exceptions.TimeoutError):
    """The primary has the write, and its replicas may not."""


class CrossSlotError(ServerRefusedError):
    """The server is sharded, and the keys of one command lie in several slots."""


class MissingCommands:
    """The commands that the library can do without, and that a server lacks or denies."""

    def __init__(self, server: str) -> None:
        self._server = server
        self.refusals: dict[str, object] = {}

    def note(self, command: str, reply: object) -> bool:
        """Returns whether `reply` shows the command to be missing. That is logged the first time."""
        if not is_denied_or_absent(reply):
            return False
        if command not in self.refusals:
            self.refusals[command] = cause = str(reply)
            _log.warning("%s does not allow %s, so %s (%s)", self._server, command, _CONSEQUENCES[command], cause)
        return True


def in_connecting(fault: Exception) -> Exception:
    """What to raise for a fault that came before the command was sent."""
    raise_if_interrupted(fault)
    if isinstance(fault, ErrorReply | exceptions.AuthenticationError | NotSentError):
        return fault
    if isinstance(fault, MasterNotFoundError | AsyncMasterNotFoundError):
        # redis-py's message would list the client of every Sentinel.
        return NotSentError(NO_PRIMARY, unreachable=True)
    # redis-py raises its own error while it handles the socket's.
    cause = fault if isinstance(fault, OSError) else fault.__context__
    accepted = isinstance(cause, ConnectionResetError | ConnectionAbortedError | BrokenPipeError)
    return NotSentError(str(fault), unreachable=isinstance(cause, OSError) and not accepted)


def leaves_doubt(fault: Exception) -> bool:
    """Whether the server may have run the command that met this fault."""
    return isinstance(fault, NO_ANSWER) and not isinstance(fault, NotSentError) and code_of(fault) is None


def is_denied_or_absent(reply: object) -> bool:
    """Whether a reply says that this user can never run the command on this server."""
    return code_of(reply) == "NOPERM" or (code_of(reply) == "ERR" and "replica instances" not in str(reply))


def code_of(fault: object) -> str | None:
    """The first word of an error reply, such as WRONGTYPE. None for anything else."""
    return fault.status_code if isinstance(fault, exceptions.RedisError) else None


def with_own_code(error: exceptions.RedisError) -> Exception:
    """Some sharded proxies put the general code, ERR, before CROSSSLOT."""
    if str(error).startswith("CROSSSLOT"):
        error.status_code = "CROSSSLOT"
    return error


def not_permitted(detail: str) -> NotPermittedError:
    return NotPermittedError(f"this Redis user lacks a permission (docs/servers.md lists them): {detail}")


def explain(code: str | None, message: str, subject: str) -> LeaderboardError:
    """The error for a reply from Redis. `subject` is the board or key that the call was about."""
    match code:
        case "WRONGTYPE":
            return WrongTypeError(f"{subject!r}, or a key that belongs to it, holds another type of value")
        case "NOPERM":
            return not_permitted(message)
        case "OOM":
            return ServerRefusedError("the server is out of memory and takes no new scores")
        case "CROSSSLOT":
            return CrossSlotError(
                f"the server is sharded, and the keys of {subject!r} lie in several slots; "
                "any braces in a name must enclose a hash tag, as in {game}:scores"
            )
        case "READONLY":
            return ServerRefusedError("the server is a read-only replica; write to its primary")
        case _:
            return ServerRefusedError(f"the server refused: {message}")
