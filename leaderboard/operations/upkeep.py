"""The work that falls to whichever client writes next, since nothing runs in the background."""

import logging
from contextlib import suppress

from leaderboard.model.checks import encode
from leaderboard.model.errors import RulesChangedError
from leaderboard.operations import create, repair, retention
from leaderboard.storage import formats, scripts
from leaderboard.storage.context import BoardContext, Connection, Upkeep
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport

_log = logging.getLogger("leaderboard")


def open_connection(transport: Transport) -> Connection:
    return Connection(transport, Upkeep(_store_rules, retention.retire))


async def _store_rules(owner: BoardContext, layout: Layout) -> None:
    if layout.unstored == "declared":
        await create.create(owner, {})
        return
    # The scores were written under these very rules, so there is nothing to convert.
    request = {"rules": formats.dump_rules(layout.rules), "events": layout.events("rules")}
    with suppress(RulesChangedError):
        await owner.run_under(layout, scripts.RESTORE_RULES, request)
        # A writer that did not know the rules has kept no tie index, and has used no season or league.
        await repair.repair_if_visibly_out_of_step(owner)
        if (layout.rules.every or layout.rules.leagues) and await owner.transport.command("EXISTS", encode(owner.name)):
            _log.warning("%r took scores while its rules were missing; they are in the key of that name", owner.name)
