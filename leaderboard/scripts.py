"""Loads the Lua scripts, and packs what goes to them and comes back."""

import hashlib
import re
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgpack

_FOLDER = Path(__file__).with_name("lua")

# Redis's MessagePack knows no binary type, so all bytes travel as strings. The packer is native code that holds
# the interpreter for a whole call, so threads can share it.
pack = msgpack.Packer(use_bin_type=False, unicode_errors="surrogateescape").pack
unpack = partial(msgpack.unpackb, unicode_errors="surrogateescape")


class Script(NamedTuple):
    by_hash: tuple[str, bytes]
    in_full: tuple[str, bytes]
    writes: bool


@cache
def load(name: str) -> Script:
    """The script `name`.lua, with its `--use` line replaced by those files of lua/parts."""

    def parts(line: re.Match[bytes]) -> bytes:
        return b"".join((_FOLDER / "parts" / f"{part}.lua").read_bytes() for part in line[1].decode().split())

    source = re.sub(rb"(?m)^--use (.+)$", parts, (_FOLDER / f"{name}.lua").read_bytes())
    suffix = "_RO" if source.startswith(b"#!lua flags=no-writes") else ""
    digest = hashlib.sha1(source, usedforsecurity=False).hexdigest().encode()
    return Script((f"EVALSHA{suffix}", digest), (f"EVAL{suffix}", source), writes=not suffix)
