"""Asks a group's Sentinels where its primary is."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from redis.exceptions import AuthenticationError

from leaderboard.transport import faults, resp
from leaderboard.transport.address import HostPort
from leaderboard.transport.pool import Pool
from leaderboard.transport.signals import raise_if_interrupted

_LOGIN_REFUSED = "a Sentinel refused the login; a URL gives it as sentinel_username and sentinel_password"


class _View(NamedTuple):
    """What one Sentinel says of the primary."""

    address: HostPort
    run_id: str = ""
    is_down: bool = False
    is_being_replaced: bool = False


class Sentinels:
    def __init__(
        self, service: str, pools: Sequence[Pool], *, has_client: bool, forced_host: str | None = None
    ) -> None:
        """`has_client` is for the Sentinels of a caller's client, whose `force_master_ip` is `forced_host`."""
        self._service, self._pools = service.encode(), list(pools)
        self._has_client, self._forced_host = has_client, forced_host

    async def primary(self) -> HostPort:
        """The answer of the first Sentinel that knows of a working primary."""
        known, cause = False, faults.NO_PRIMARY
        for pool in self._pools:
            try:
                view = await self._ask(pool)
            except AuthenticationError:
                view, cause = None, _LOGIN_REFUSED
            known |= view is not None
            if view and not (view.is_down or view.is_being_replaced):
                self._pools = [pool, *(other for other in self._pools if other is not pool)]
                return self._forced_host or view.address[0], view.address[1]
        raise faults.NotSentError(faults.NO_PRIMARY if known else cause, unreachable=not known)

    async def is_primary(self, run_id: str | None) -> bool:
        """Whether the Sentinels name the server with this run id. It raises while the primary is being replaced.

        It asks every Sentinel, since at first only the Sentinel that leads a failover knows of it.
        """
        views = []
        for pool in self._pools:
            with suppress(AuthenticationError):
                if view := await self._ask(pool):
                    views.append(view)
        await self.close()
        if len({view.address for view in views}) > 1 or any(view.is_being_replaced for view in views):
            raise faults.UnconfirmedError("Sentinel is replacing the primary")
        return {view.run_id for view in views} == {run_id}

    async def close(self) -> None:
        for pool in self._pools:
            await pool.close()

    async def _ask(self, pool: Pool) -> _View | None:
        """None if this Sentinel does not answer or does not know the group. Raises if it refuses the login."""
        for flat in await _reply(pool, b"MASTERS") or ():
            group = dict(zip(flat[::2], flat[1::2], strict=True))
            if group[b"name"] != self._service:
                continue
            address, flags = (group[b"ip"].decode(), int(group[b"port"])), set(group[b"flags"].split(b","))
            is_being_replaced = b"failover_in_progress" in flags
            # MASTERS names the old primary until the other replicas have synchronised, which can take minutes.
            # redis-py goes by MASTERS, so a caller's client cannot reach the new primary any sooner.
            if is_being_replaced and not self._has_client:
                named = await _reply(pool, b"GET-MASTER-ADDR-BY-NAME", self._service)
                if named and (promoted := (named[0].decode(), int(named[1]))) != address:
                    return _View(promoted)
            run_id = group.get(b"runid", b"").decode()
            return _View(address, run_id, bool(flags & {b"s_down", b"o_down"}), is_being_replaced)
        return None


async def _reply(pool: Pool, *words: bytes) -> Any:
    try:
        return await pool.exchange(resp.pack((b"SENTINEL", *words)))
    except faults.FAULTS as fault:
        raise_if_interrupted(fault)
        if isinstance(fault, AuthenticationError):
            raise
        return None
