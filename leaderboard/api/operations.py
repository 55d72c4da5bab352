"""The modules of `leaderboard.operations`. Each is imported when a call first needs it, so a reader starts sooner."""

# ruff: noqa: F401
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

_FOLDERS = "reading", "writing", "players", "history", "managing", "copying"

if TYPE_CHECKING:
    from leaderboard.operations.copying import dump, merge, replace, restore
    from leaderboard.operations.history import following, last_write, past, reading, undo
    from leaderboard.operations.managing import claims, create, eviction, freezing, lifecycle, repair
    from leaderboard.operations.players import erase, moderation, profiles, rename, scope, team_members
    from leaderboard.operations.reading import (
        discovery,
        distribution,
        health,
        in_order,
        leagues,
        probing,
        scans,
        search,
        seasons,
        snapshots,
        standings,
        stored_keys,
    )
    from leaderboard.operations.writing import batch, matches, publish, revise, submit, submit_each, submit_to, update
else:

    def __getattr__(name: str) -> ModuleType:
        for folder in _FOLDERS:
            if not name.startswith("_") and find_spec(module := f"leaderboard.operations.{folder}.{name}"):
                globals()[name] = import_module(module)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
