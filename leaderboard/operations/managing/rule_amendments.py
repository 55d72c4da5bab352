"""Changes rules that leave the stored scores as they are, such as `data` and those of a freeze."""

from dataclasses import replace

from leaderboard.model.rules import Rules
from leaderboard.storage import formats, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def amend(owner: BoardContext, layout: Layout, rules: Rules, lock: str | None = None) -> Layout:
    """Returns the layout under the new rules. Raises RulesChangedError if another client has changed them first."""
    stored = formats.dump_rules(rules)
    await owner.run_under(layout, scripts.CREATE, {"rules": stored, "events": layout.events("rules"), "lock": lock})
    return replace(layout, rules=rules, stored_rules=stored)
