"""The work that falls to whichever client writes next, since nothing runs in the background."""

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress

from leaderboard.model.checks import encode
from leaderboard.model.errors import InvalidInputError, RulesChangedError
from leaderboard.model.results import Call
from leaderboard.storage import formats, scripts
from leaderboard.storage.context import BoardContext, Connection, Upkeep
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport

_log = logging.getLogger("leaderboard")


def open_connection(transport: Transport, on_call: Callable[[Call], object] | None) -> Connection:
    if not (on_call is None or callable(on_call)) or inspect.iscoroutinefunction(on_call):
        raise InvalidInputError("on_call must be an ordinary function")
    return Connection(transport, Upkeep(_store_rules, retire_seasons), on_call)


async def _store_rules(owner: BoardContext, layout: Layout) -> None:
    # These two modules bring most of the other operations with them, and are seldom needed.
    from leaderboard.operations.managing import create, repair

    if layout.unstored == "declared":
        await create.create(owner, {})
        return
    # The scores were written under these very rules, so there is nothing to convert.
    replaced = list(owner.declared.differences(layout.rules).values()) if owner.declared else []
    request = {"rules": formats.dump_rules(layout.rules), "events": layout.events("rules"), "replaced": replaced}
    with suppress(RulesChangedError):
        if await owner.run_under(layout, scripts.RESTORE_RULES, request):
            _log.warning("the rules of %r had vanished from %s, and are restored", owner.name, owner.transport.label)
        # A writer that did not know the rules has kept no tie index, and has used no season or league.
        await repair.repair_if_visibly_out_of_step(owner)
        if (layout.rules.every or layout.rules.leagues) and await owner.transport.command("EXISTS", encode(owner.name)):
            _log.warning("%r took scores while its rules were missing; they are in the key of that name", owner.name)


async def retire_seasons(owner: BoardContext) -> None:
    """Gives each season that has ended the TTL that `keep` asks for.

    Any number of clients may do this at once, and the next writer finishes it if it is cut short.
    """
    layout, found = await owner.run(scripts.UNRETIRED)
    schedule, current = layout.rules.schedule(), layout.current
    if schedule is None or current is None:
        return  # The board has been deleted meanwhile.
    labels = [label for label in found["labels"] if schedule.labelled(label)]
    await owner.run_in_seasons(layout, labels, scripts.RETIRE, {"keep_changed": found["keep_changed"]})
    request = {"through": str(round(current.start * 1000)), "gone": str(layout.kept_after)}
    # A change of rules has the work done again.
    with suppress(RulesChangedError):
        await owner.run_under(layout, scripts.END_RETIRE, request)
