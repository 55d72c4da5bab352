"""What INFO says about a primary's replicas. There is no I/O here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

SILENT_FOR = 3
"""A replica reports to its primary every second. One that has not for this many seconds does not count as online."""

INFO_REPLICATION = (b"INFO", b"replication")

Info = dict[str, str]


@dataclass(frozen=True)
class Replicas:
    """Each replica is given by its address. Behind NAT, several can share one."""

    online: tuple[str, ...] = ()
    """The replicas that must confirm a write."""
    loading: tuple[str, ...] = ()
    """The primary lists these as online, but they are still loading its snapshot and can confirm nothing."""
    history: tuple[str | None, ...] = (None, None, None)
    """The server's run id and how often replicas have connected to it. Only the whole of INFO has these."""

    def updated(self, info: Info, *, confirmed: bool) -> "Replicas":
        """`confirmed` is whether all of `online` confirmed the write that came before `info`.

        A replica shows the offset 0 until its first report, whether it is loading or has only just connected. WAIT
        asks for a report at once, so such a replica is taken for online until it has failed to confirm a write.
        """
        online: list[str] = []
        loading: list[str] = []
        for address, has_reported in sorted(_listed_as_online(info)):
            is_loading = not has_reported and (address in self.loading or not confirmed)
            (loading if is_loading else online).append(address)
        history = tuple(map(info.get, ("run_id", "sync_full", "sync_partial_ok")))
        return Replicas(tuple(online), tuple(loading), history)

    def may_have_lost_one(self, earlier: "Replicas") -> bool:
        """A change of history covers a replica that came and left unseen, and a server that is seen the first time."""
        return bool(Counter(earlier.online) - Counter(self.online)) or self.history != earlier.history


def parse_info(text: bytes) -> Info:
    lines = (line.partition(":") for line in text.decode(errors="replace").splitlines())
    return {name: value for name, colon, value in lines if colon}


def replication_id(info: bytes) -> str | None:
    """A primary shares its replication id with its replicas. A replica that is promoted takes a new one."""
    return parse_info(info).get("master_replid")


def _listed_as_online(info: Info) -> Iterator[tuple[str, bool]]:
    """Each replica's address, and whether it has reported an offset."""
    for name, value in info.items():
        if name.removeprefix("slave").isdigit():
            replica = dict(each.partition("=")[::2] for each in value.split(","))
            lag = replica.get("lag", "0")
            if replica.get("state") == "online" and lag.removeprefix("-").isdecimal() and int(lag) < SILENT_FOR:
                yield f"{replica.get('ip')}:{replica.get('port')}", replica.get("offset") != "0"
