"""The modules of `leaderboard.operations`, by their own names.

They are all imported with the first public class, since an exception from a signal handler can be lost in an import,
or leave the import half done. Only the command, which must start quickly, imports each module on its first use.
"""

# ruff: noqa: F401
from functools import cache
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


@cache
def import_all() -> None:
    from pkgutil import iter_modules

    for folder in _FOLDERS:
        package = import_module(f"leaderboard.operations.{folder}")
        for module in iter_modules(package.__path__):
            globals()[module.name] = import_module(f"{package.__name__}.{module.name}")
