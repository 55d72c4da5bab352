"""Assembles a script from the parts that a board's features need. lua/README.md describes the rules."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from leaderboard.storage import parts
from leaderboard.storage.parts import Line, Part, Statement

Constants = tuple[tuple[str, str | int], ...]

CALL_ARGS = ("REQUEST", "WRITER_ID", "WRITE_NUMBER")
"""The arguments that differ from call to call. They come last, and a read has only the first."""

# The fewest arguments that each command takes, where that is not one. Newer servers refuse to check fewer.
_ARITIES = {
    0: "TIME",
    2: "HDEL HEXISTS HGET HMGET HSCAN PEXPIRE PEXPIREAT RENAME SADD SET SISMEMBER SMISMEMBER SREM ZRANK ZREM ZREVRANK "
    "ZMSCORE ZSCAN ZSCORE",
    3: "HINCRBY HSET HSETNX XRANGE XREVRANGE XTRIM ZADD ZCOUNT ZINCRBY ZLEXCOUNT ZRANGE ZREMRANGEBYSCORE ZREVRANGE "
    "ZREVRANGEBYSCORE",
    4: "XADD",
}
_ARITY = {command: arity for arity, commands in _ARITIES.items() for command in commands.split()}
_MOST_LOCAL_STATEMENTS = 150
"""Some declare several names, and loops need a few more."""
_STRING_OR_LOCAL_NAME = re.compile(r"'[^']*'|(?:^local (function )?|(?<![\w.]))(\w+)")
# Arguments, names within blocks, and the fields of tables.
_OTHER_NAMES = re.compile(r"function ?\w*\((.*?)\)|(?: local|\bfor) ([\w, ]+)|(?:[{,]\s*)(\w+) = ")
_STRING_OR_DECLARED_NAME = re.compile(r"'[^']*'|\b([A-Z][A-Z_]+)\b(?:\[([^\]]+)\])?")


@dataclass(frozen=True)
class Assembled:
    source: str
    sha: str
    origins: tuple[str, ...]
    """The file and line that each line of `source` came from."""
    writes: bool
    keys: tuple[str, ...]
    standings_keys: tuple[str, ...]
    """The keys that each of the board's sorted sets has. They follow `keys`, one set after another."""
    args: tuple[str, ...]
    """The arguments before CALL_ARGS."""
    commands: Mapping[str, int]
    """Each command that it may run, with its arity."""

    def name_origins(self, message: str) -> str:
        """A server's error message, with the files and lines of the parts in place of the script's line numbers."""

        def origin(found: re.Match[str]) -> str:
            number = int(found[1])
            return self.origins[number - 1] if 0 < number <= len(self.origins) else found[0]

        return re.sub(r"@?user_script:(\d+)", origin, message.replace(f"{self.sha}, ", ""))


@cache
def assemble(script: str, features: tuple[str, ...], constants: Constants) -> Assembled:
    """The script `scripts/<script>.lua`, for a board that has these features and constants."""
    included, statements = _gather(script, features)
    while (fewer := _without_replaced_functions(_without_unused_definitions(statements))) != statements:
        statements = fewer
    used = frozenset().union(*(statement.uses for statement in statements))

    def declared(names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name.removesuffix("[]") in used]

    all_keys = declared(name for part in included for name in part.keys)
    keys = tuple(name for name in all_keys if not name.endswith("[]"))
    standings_keys = tuple(name.removesuffix("[]") for name in all_keys if name.endswith("[]"))
    args = tuple(name for name in declared(name for part in included for name in part.args) if name not in CALL_ARGS)
    # Whether a user may PUBLISH depends on the channel, so the parts check that themselves.
    command_names = {name for part in included for name in part.commands} - {"PUBLISH"}
    commands = {name: _ARITY.get(name, 1) for name in sorted(command_names)}
    listed = " ".join(f"{name}/{arity}" for name, arity in commands.items())

    values = dict(constants) | {"COMMANDS": listed, "COMMANDS_DIGEST": sha_of(listed)[:8]}
    replacements = {name: _literal(values[name]) for part in included for name in part.constants}
    replacements |= {name: f"KEYS[{number}]" for number, name in enumerate(keys, 1)}
    replacements |= {name: f"ARGV[{number}]" for number, name in enumerate((*args, *CALL_ARGS), 1)}

    def resolve(found: re.Match[str]) -> str:
        name, standings = found.groups()
        if name not in standings_keys:
            return replacements.get(name, found[0])
        stride = len(standings_keys)
        offset = len(keys) + 1 + standings_keys.index(name) - stride
        return f"KEYS[{standings} + {offset}]" if stride == 1 else f"KEYS[({standings}) * {stride} + {offset}]"

    lines = [line for statement in _within_limit_of_locals(statements) for line in statement.lines]
    source = "".join(_STRING_OR_DECLARED_NAME.sub(resolve, line.text) + "\n" for line in lines)
    origins = tuple(line.origin for line in lines)
    return Assembled(source, sha_of(source), origins, writes(script), keys, standings_keys, args, commands)


def writes(script: str) -> bool:
    """Whether a script may write, as its first line tells the server."""
    first = next(item for item in parts.load(f"scripts/{script}.lua").contents if isinstance(item, Statement))
    return "no-writes" not in first.lines[0].text


def _gather(script: str, features: tuple[str, ...]) -> tuple[list[Part], list[Statement]]:
    """The script's statements, with each part in the place where it is first needed."""
    included: list[Part] = []
    statements: list[Statement] = []
    names: set[str] = set()

    def include(part: Part) -> None:
        included.append(part)
        for item in part.contents:
            if isinstance(item, Statement):
                statements.append(item)
            elif item not in names:
                names.add(item)
                if item not in parts.names():
                    raise LookupError(f"{part.path} needs the part {item}, which no folder has")
                for path in (f"{feature}/{item}.lua" for feature in features):
                    if path in parts.paths():
                        include(parts.load(path))

    include(parts.load(f"scripts/{script}.lua"))
    return included, statements


def _without_unused_definitions(statements: list[Statement]) -> list[Statement]:
    """Redis makes every function anew on each call, so one that is never called still costs time."""
    used: set[str | None] = {None}
    while more := {name for each in statements if each.defines in used for name in each.uses} - used:
        used |= more
    return [statement for statement in statements if statement.defines in used]


def _without_replaced_functions(statements: list[Statement]) -> list[Statement]:
    """Drops each function that a later part replaces before any statement has kept it or could have called it."""
    kept: list[Statement | None] = []
    unread: dict[str, int] = {}
    uses: defaultdict[str, set[str]] = defaultdict(set)
    for statement in statements:
        if not (name := statement.defines) or not statement.is_function:
            # It runs where it stands. An alias only keeps a function, but anything else may call it.
            read = more = set(statement.uses)
            while unread and not statement.is_alias and (more := {used for each in more for used in uses[each]} - read):
                read |= more
            unread = {function: at for function, at in unread.items() if function not in read}
        else:
            if name in unread and (replaced := kept[unread[name]]):
                kept[unread[name]] = replaced.declaration()
            unread[name] = len(kept)
        if name:
            uses[name] |= statement.uses
        kept.append(statement)
    return list(filter(None, kept))


def _within_limit_of_locals(statements: list[Statement]) -> list[Statement]:
    """Lua allows 200 local names. The largest scripts have more, and so keep most of their functions in a table."""
    if sum(statement.lines[0].text.startswith("local ") for statement in statements) <= _MOST_LOCAL_STATEMENTS:
        return statements
    functions = {statement.defines for statement in statements if statement.is_function}
    aliases = {each.defines for each in statements if each.is_alias and each.uses & functions}
    text = "\n".join(line.text for statement in statements for line in statement.lines)
    moving = (functions | aliases) - set(re.findall(r"\w+", " ".join(map(" ".join, _OTHER_NAMES.findall(text)))))

    def in_table(found: re.Match[str]) -> str:
        return f"{found[1] or ''}functions.{found[2]}" if found[2] in moving else found[0]

    def moved(statement: Statement) -> Statement:
        lines = tuple(line._replace(text=_STRING_OR_LOCAL_NAME.sub(in_table, line.text)) for line in statement.lines)
        return replace(statement, lines=lines)

    first_line, *rest = (each for each in statements if each.lines[0].text.removeprefix("local ") not in moving)
    table = Statement((Line("local functions = {}", first_line.lines[0].origin),), "functions", frozenset())
    return [first_line, table, *map(moved, rest)]


def _literal(value: str | int) -> str:
    if not re.fullmatch(r"[\w /]*", str(value)):
        raise ValueError(f"{value!r} cannot be a script's constant; pass it as an argument")
    return f"'{value}'" if isinstance(value, str) else str(value).lower()


def sha_of(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
