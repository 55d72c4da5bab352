"""MessagePack, in which scripts take requests, give replies and store records."""

import zlib
from collections.abc import Callable
from typing import Any

import msgpack

# Redis's MessagePack has no binary type, so all bytes travel as strings. Threads can share the packer, because it is
# native code that holds the interpreter's lock for a whole call.
pack: Callable[[object], bytes] = msgpack.Packer(use_bin_type=False, unicode_errors="surrogateescape").pack
LIST_OF_FOUR = b"\x94"
"""The header of a list of four values. A record and a base are stored as four values without this header."""


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, unicode_errors="surrogateescape")


def fingerprint(*parts: object) -> int:
    """Tells a repeat from another score under the same id. It is stored, so it must never change for the same parts."""
    return zlib.crc32(pack(parts))
