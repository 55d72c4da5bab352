"""The commands that the library can do without, and that a server lacks or denies."""

import logging

from leaderboard.transport import faults

_CONSEQUENCES = {
    "INFO": "writes do not wait for a replica, and the eviction policy is not checked",
    "WAIT": "writes do not wait for a replica",
    "UNSUBSCRIBE": "the events of closed subscriptions keep arriving until the last one is closed",
}
_log = logging.getLogger("leaderboard")


class MissingCommands:
    def __init__(self, server: str) -> None:
        self._server = server
        self.refusals: dict[str, object] = {}

    def note(self, command: str, reply: object) -> bool:
        """Returns whether `reply` shows the command to be missing. That is logged the first time."""
        if not faults.is_denied_or_absent(reply):
            return False
        if command not in self.refusals:
            self.refusals[command] = cause = str(reply)
            _log.warning("%s does not allow %s, so %s (%s)", self._server, command, _CONSEQUENCES[command], cause)
        return True
