"""Joins a script with the modules that it uses. It changes no line of any of them."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from leaderboard.storage import modules
from leaderboard.storage.modules import Module

# Each command that a script may run, by the fewest arguments that it takes. Newer servers refuse to check fewer.
# Whether a user may PUBLISH depends on the channel, so the modules check that themselves.
_READS = {
    0: "TIME",
    1: "EXISTS GET HGETALL HKEYS HLEN KEYS MGET PEXPIRETIME PTTL SCARD SMEMBERS XLEN ZCARD",
    2: "HEXISTS HGET HMGET HSCAN SISMEMBER SMISMEMBER ZMSCORE ZRANK ZREVRANK ZSCAN ZSCORE",
    3: "XRANGE XREVRANGE ZCOUNT ZLEXCOUNT ZRANGE ZREVRANGE ZREVRANGEBYSCORE",
}
_WRITES = {
    1: "PERSIST UNLINK",
    2: "HDEL PEXPIRE PEXPIREAT RENAME SADD SET SREM ZREM",
    3: "HINCRBY HSET HSETNX XTRIM ZADD ZINCRBY ZREMRANGEBYSCORE",
    4: "XADD",
}


class Line(NamedTuple):
    text: str
    origin: str = "the assembly"
    """The file and the line's number, as in scores/arithmetic.lua:12."""


@dataclass(frozen=True)
class Joined:
    """A script for one set of features, whose keys and settings have no values yet."""

    contents: tuple[Line | str, ...]
    """Its lines, and the name of each key and setting at the place where it is to be declared."""
    reads: Mapping[str, int]
    """Each command that it may run and that changes nothing, with its number of arguments."""
    commands: Mapping[str, int]
    """As `reads`, and also the commands that write."""

    @cached_property
    def names(self) -> list[str]:
        return [item for item in self.contents if isinstance(item, str)]


@dataclass(frozen=True)
class Assembled:
    source: str
    sha: str
    origins: tuple[str, ...]
    """Where each line of `source` came from."""
    writes: bool
    commands: Mapping[str, int]

    def name_origins(self, message: str) -> str:
        """A server's error message, with the modules' files and lines in place of the script's line numbers."""

        def origin(found: re.Match[str]) -> str:
            number = int(found[1])
            return self.origins[number - 1] if 0 < number <= len(self.origins) else found[0]

        return re.sub(r"@?user_script:(\d+)", origin, message.replace(f"{self.sha}, ", ""))


@cache
def join(script: str, features: frozenset[str]) -> Joined:
    """Each module comes once, before the first line that uses it. An optional one is nil unless it is a feature."""
    is_present: dict[str, bool] = {}
    declared: set[str] = set()
    strings: set[str] = set()

    def lines_of(module: Module) -> list[Line]:
        strings.update(module.strings)
        return [Line(text, f"{module.path}:{number}") for number, text in enumerate(module.lines, 1)]

    def declarations(module: Module) -> list[str]:
        names = [name for name in module.names if name not in declared]
        declared.update(names)
        return names

    def include(use: str) -> Iterator[Line | str]:
        name = use.removesuffix("?")
        is_wanted = name == use or name in features
        if name in is_present:
            if is_present[name] != is_wanted:
                raise LookupError(f"scripts/{script}.lua needs the module {name}, so that must be among its features")
            return
        is_present[name] = is_wanted
        if not is_wanted:
            yield Line(f"local {name} = nil")
            return
        module = modules.load(modules.paths()[name])
        for each in module.uses:
            yield from include(each)
        yield from _heading(module)
        yield from declarations(module)
        yield from (Line(f"local {name} do"), *lines_of(module), Line("end"))

    main = modules.load(f"scripts/{script}.lua")
    contents: list[Line | str] = [*declarations(main)]
    for line in lines_of(main):
        contents.append(line)
        if included := [item for use in modules.uses_in(line.text) for item in include(use)]:
            contents += (*included, *_heading(main))
    return Joined(tuple(contents), _among(strings, _READS), _among(strings, _READS, _WRITES))


def _among(strings: set[str], *kinds: Mapping[int, str]) -> dict[str, int]:
    known = ((name, arity) for kind in kinds for arity, names in kind.items() for name in names.split())
    return {name: arity for name, arity in sorted(known) if name in strings}


def _heading(module: Module) -> list[Line]:
    return [Line(""), Line(f"-- {module.path} ".ljust(120, "-"))]


@cache
def assemble(script: str, features: frozenset[str], flag: str, values: tuple[str, ...]) -> Assembled:
    """`flag` goes in the first line. `values` has a Lua expression for each of the joined script's names."""
    joined, given, writes = join(script, features), iter(values), flag != "no-writes"
    lines = [Line(f"#!lua flags={flag}" if flag else "#!lua")]
    lines += (Line(f"local {item} = {next(given)}") if isinstance(item, str) else item for item in joined.contents)
    source = "".join(line.text + "\n" for line in lines)
    origins = tuple(line.origin for line in lines)
    return Assembled(source, sha_of(source), origins, writes, joined.commands if writes else joined.reads)


def sha_of(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
