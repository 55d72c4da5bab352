"""The work that falls to whichever client writes next, since nothing runs in the background."""

from contextlib import suppress

from leaderboard.model.errors import RulesChangedError
from leaderboard.operations import create, retention
from leaderboard.storage import formats, scripts
from leaderboard.storage.context import BoardContext, Connection, Upkeep
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport


def open_connection(transport: Transport) -> Connection:
    return Connection(transport, Upkeep(_store_rules, retention.retire))


async def _store_rules(owner: BoardContext, layout: Layout) -> None:
    if layout.unstored == "declared":
        await create.create(owner, {})
        return
    # The scores were written under these very rules, so there is nothing to check or convert.
    request = {"rules": formats.dump_rules(layout.rules), "events": layout.events("rules")}
    with suppress(RulesChangedError):
        await owner.run_under(layout, scripts.RESTORE_RULES, request)
