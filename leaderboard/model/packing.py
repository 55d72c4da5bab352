"""MessagePack, in which scripts take requests, give replies and store records."""

import zlib
from collections.abc import Callable
from typing import Any

import msgpack

# Redis's MessagePack has no binary type, so all bytes travel as strings. Threads can share the packer, because it is
# native code that holds the interpreter's lock for a whole call.
pack: Callable[[object], bytes] = msgpack.Packer(use_bin_type=False, unicode_errors="surrogateescape").pack
LIST_OF_FOUR = b"\x94"
"""The header that makes one list of four values which are stored in a row, as those of a record and a base are."""


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, unicode_errors="surrogateescape")


def fingerprint(*parts: object) -> int:
    """Is stored with a caller's id, to tell a repeat from another score. So it must never change for the same parts."""
    return zlib.crc32(pack(parts))
