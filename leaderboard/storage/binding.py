"""Gives a script the keys and settings that it mentions, for one board."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from leaderboard.model.packing import pack
from leaderboard.storage import features, settings
from leaderboard.storage.assembly import Assembled, assemble, join, sha_of
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script
from leaderboard.transport.resp import PreparedCommand

CALL_ARGS = ("request", "WRITER_ID", "WRITE_NUMBER")
"""The arguments that differ from call to call. They come last, and a read has only the first."""


@dataclass(frozen=True, slots=True)
class BoundScript:
    script: Assembled
    command: PreparedCommand
    """EVALSHA with the keys and every argument except `CALL_ARGS`."""
    key: bytes
    """Any key in the board's cluster slot."""

    def in_full(self) -> tuple[str | bytes, ...]:
        """The command for a server that does not have the script yet."""
        return "EVAL" if self.script.writes else "EVAL_RO", self.script.source, *self.command.start[2:]


def bind(layout: Layout, script: Script) -> BoundScript:
    """The script as assembled for the layout's rules, with the layout's keys and arguments."""
    bound: BoundScript | None = layout.bound_scripts.get(script)
    if bound is None:
        bound = layout.bound_scripts[script] = bind_with_twins(layout, script, None)
    return bound


def with_more_keys(bound: BoundScript, more: Sequence[bytes]) -> BoundScript:
    """Passes further keys after the declared ones, for a script that takes any number."""
    verb, sha, count, *rest = bound.command.start
    keys, args = (*rest[: int(count)], *more), rest[int(count) :]
    command = PreparedCommand((verb, sha, b"%d" % len(keys), *keys, *args), bound.command.more)
    return BoundScript(bound.script, command, bound.key)


def bind_with_twins(layout: Layout, script: Script, twins: Layout | None) -> BoundScript:
    """As `bind`, with the sorted sets of `twins` after the layout's own. lua/write/staging.lua uses both."""
    if script.is_upkeep:
        layout = replace(layout, shows_unkept=True)
    present, call_args = features.of(layout, script), len(CALL_ARGS) if script.writes else 1
    if lacking := [feature for feature in script.requires if feature not in present]:
        script = Script("refuse", f"NEEDS_{lacking[0].upper()}", flag="no-writes")
    elif script.takes_scores and layout.rules.finished:
        script = Script("refuse", "FINISHED", flag="no-writes")
    joined = join(script.file, present)
    own = _own_settings(script, present)
    seasons, passed = (layout, twins) if twins else _reached(layout, script), _Passed()
    values = {}
    for name in joined.names:
        if name in settings.KEYS:
            values[name] = passed.key(settings.KEYS[name](layout))
        elif name in settings.SET_KEYS:
            values[name] = passed.key_list(settings.keys_of_sets(name, seasons))
        elif name not in CALL_ARGS:
            values[name] = own.get(name) or passed.setting(settings.value_of(name, layout, script))
    values |= {name: f"ARGV[{number}]" for number, name in enumerate(CALL_ARGS, len(passed.args) + 1)}
    values["request"] = f"cmsgpack.unpack({values['request']}) or {{}}"

    assembled = assemble(script.file, present, script.flag, tuple(map(values.__getitem__, joined.names)))
    verb, keys = "EVALSHA" if assembled.writes else "EVALSHA_RO", passed.keys
    start = (verb, assembled.sha.encode(), b"%d" % len(keys), *keys, *passed.args)
    return BoundScript(assembled, PreparedCommand(start, call_args), keys[0] if keys else layout.board_key("rules"))


@lru_cache(maxsize=1024)
def _own_settings(script: Script, present: frozenset[str]) -> dict[str, str]:
    """The Lua for the settings that do not depend on the board."""
    commands = " ".join(f"{name}/{arity}" for name, arity in join(script.file, present).commands.items())
    own = {"CALL": script.call, "COMMANDS": commands, "COMMANDS_DIGEST": sha_of(commands)[:8]}
    return {name: _lua_string(value) for name, value in own.items()}


def _lua_string(value: str) -> str:
    if not re.fullmatch(r"[\w /]*", value):
        raise ValueError(f"{value!r} cannot be written into a script; pass it as bytes")
    return f"'{value}'"


class _Passed:
    """Collects a script's keys and arguments. Each method returns the Lua expression that reads its value back."""

    def __init__(self) -> None:
        self.keys: list[bytes] = []
        self.args: list[bytes] = []

    def key(self, key: bytes | None) -> str:
        if key is None:
            return "nil"
        self.keys.append(key)
        return f"KEYS[{len(self.keys)}]"

    def key_list(self, keys: Sequence[bytes]) -> str:
        if len(keys) < 2:
            return f"{{{self.key(keys[0])}}}" if keys else "nil"
        self.keys += keys
        return f"{{unpack(KEYS, {len(self.keys) - len(keys) + 1}, {len(self.keys)})}}"

    def setting(self, value: object) -> str:
        """Only values that have few choices are written into the script, so that a server never has to keep many."""
        if value is None or isinstance(value, bool) or (type(value) is int and 0 <= value < 10):
            return "nil" if value is None else str(value).lower()
        if isinstance(value, str):
            return _lua_string(value)
        if isinstance(value, bytes):
            return self._argument(value)
        if isinstance(value, int | float):
            return f"tonumber({self._argument(repr(value).encode())})"
        return f"cmsgpack.unpack({self._argument(pack(value))})" if value else "{}"

    def _argument(self, value: bytes) -> str:
        self.args.append(value)
        return f"ARGV[{len(self.args)}]"


def _reached(layout: Layout, script: Script) -> tuple[Layout, ...]:
    """The seasons whose sorted sets a script is passed."""
    if script.reach == "logs" or (script.is_backdated and layout.rules.history):
        return layout.overlapping
    return layout.windows if script.reach == "windows" else (layout,)


def standalone(script: Script) -> str:
    """The source of a script that mentions no key or setting. It is passed its own keys, and the request."""
    return bind(Layout("", 0), script).script.source
