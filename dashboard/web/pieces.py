"""An event is put together from pieces, each of which is encoded and compressed once for all who are sent it."""

import json
import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

_as_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode
# A full flush ends on a byte and refers to nothing before it, so any run of pieces continues a gzip stream.
_deflater = zlib.compressobj(level=3, wbits=-13, memLevel=5)


class Piece:
    __slots__ = ("_deflated", "plain")

    def __init__(self, text: str) -> None:
        self.plain, self._deflated = text.encode(), b""

    @classmethod
    def opening(cls, fields: Mapping[str, Any]) -> "Piece":
        return cls(_as_json(fields)[:-1])

    @classmethod
    def field(cls, name: str, value: object) -> "Piece":
        return cls(f',"{name}":{_as_json(value)}')

    @classmethod
    def closing(cls, fields: Mapping[str, Any]) -> "Piece":
        return cls(f",{_as_json(fields)[1:]}\n\n")

    @property
    def deflated(self) -> bytes:
        if not self._deflated:
            self._deflated = _deflater.compress(self.plain) + _deflater.flush(zlib.Z_FULL_FLUSH)
        return self._deflated

    def unless_same_as(self, old: "Piece | None") -> "Piece":
        """Returns `old` if it has the same text, so that `is` tells whether a piece has changed."""
        return old if old and old.plain == self.plain else self


def gzipped(pieces: Sequence[Piece]) -> bytes:
    """A whole gzip file, which ends with an empty last block, a checksum and the length."""
    plain = b"".join(piece.plain for piece in pieces)
    ending = b"\x03\x00" + struct.pack("<II", zlib.crc32(plain), len(plain))
    return b"".join((GZIP_HEADER, *(piece.deflated for piece in pieces), ending))
