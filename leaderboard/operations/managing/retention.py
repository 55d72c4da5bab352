"""Retires the seasons that have ended: gives each the TTL that `keep` asks for."""

from contextlib import suppress

from leaderboard.model.errors import RulesChangedError
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext


async def retire(owner: BoardContext) -> None:
    """Any number of clients may do this at once, and the next writer finishes it if it is cut short."""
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
