"""What redis-py raises, and the library's error for each reply that refuses."""

from redis import exceptions
from redis.asyncio.sentinel import MasterNotFoundError as AsyncMasterNotFoundError
from redis.exceptions import ResponseError as ErrorReply
from redis.sentinel import MasterNotFoundError

from leaderboard.model.errors import LeaderboardError, NotPermittedError, ServerRefusedError, WrongTypeError

__all__ = ["FAULTS", "NO_ANSWER", "NO_PRIMARY", "ErrorReply", "code_of", "explain", "is_unreachable", "not_permitted"]

FAULTS = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
NO_ANSWER = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.InvalidResponse,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    OSError,
)
"""After one of these, the server may or may not have run the command."""
NO_PRIMARY = (MasterNotFoundError, AsyncMasterNotFoundError)


def is_unreachable(fault: Exception) -> bool:
    """Whether a fault in connecting means that nothing accepts connections at the address."""
    # redis-py raises its own error while it handles the socket's.
    cause = fault if isinstance(fault, OSError) else fault.__context__
    accepted = isinstance(cause, ConnectionResetError | ConnectionAbortedError | BrokenPipeError)
    return isinstance(fault, NO_PRIMARY) or (isinstance(cause, OSError) and not accepted)


def code_of(fault: object) -> str | None:
    """The first word of an error reply, such as WRONGTYPE. None for anything else."""
    return fault.status_code if isinstance(fault, exceptions.RedisError) else None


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
        case "READONLY":
            return ServerRefusedError("the server is a read-only replica; write to its primary")
        case _:
            return ServerRefusedError(f"the server refused: {message}")
