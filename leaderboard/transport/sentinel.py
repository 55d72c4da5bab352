"""Asks a group's Sentinels where its primary is."""

from collections.abc import Sequence

from leaderboard.transport import faults, resp
from leaderboard.transport.address import HostPort
from leaderboard.transport.pool import Pool
from leaderboard.transport.signals import raise_if_interrupted


class Sentinels:
    def __init__(self, service: str, pools: Sequence[Pool]) -> None:
        self._service, self._pools = service.encode(), list(pools)

    async def primary(self) -> HostPort:
        """As the first Sentinel that is sure of one has it."""
        known = False
        for pool in self._pools:
            view = await self._ask(pool)
            known |= view is not None
            if view and not view[1] & {b"s_down", b"o_down", b"failover_in_progress"}:
                self._pools = [pool, *(other for other in self._pools if other is not pool)]
                return view[0]
        raise faults.NotSentError(faults.NO_PRIMARY, unreachable=not known)

    async def check_no_failover(self) -> None:
        """Raises while the primary is being replaced. At first only the Sentinel that leads a failover knows of it."""
        views = [view for pool in self._pools if (view := await self._ask(pool))]
        await self.close()
        if len({primary for primary, _ in views}) > 1 or any(b"failover_in_progress" in flags for _, flags in views):
            raise faults.UnconfirmedError("Sentinel is replacing the primary")

    async def close(self) -> None:
        for pool in self._pools:
            await pool.close()

    async def _ask(self, pool: Pool) -> tuple[HostPort, set[bytes]] | None:
        """The primary and its flags, or None if this Sentinel does not answer or does not know the group."""
        try:
            groups = await pool.exchange(resp.pack((b"SENTINEL", b"MASTERS")))
        except faults.FAULTS as fault:
            raise_if_interrupted(fault)
            return None
        for flat in groups:
            group = dict(zip(flat[::2], flat[1::2], strict=True))
            if group[b"name"] == self._service:
                return (group[b"ip"].decode(), int(group[b"port"])), set(group[b"flags"].split(b","))
        return None
