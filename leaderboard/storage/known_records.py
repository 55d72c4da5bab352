"""The records that a connection expects players to have, so that a swap usually takes one round trip."""

from collections.abc import Hashable

from leaderboard.model.records import Stored

_MOST_BYTES = 32 << 20
_BYTES_BESIDE_A_RECORD = 400


class KnownRecords:
    """Any of them may be wrong or missing, which costs a round trip and nothing else. So threads need no lock."""

    def __init__(self) -> None:
        self._records: dict[Hashable, list[Stored]] = {}
        self._size = 0

    def get(self, key: Hashable) -> list[Stored] | None:
        """A player's record in each set that takes their scores."""
        return self._records.get(key)

    def put(self, key: Hashable, records: list[Stored]) -> None:
        if self._size > _MOST_BYTES:
            self._records, self._size = {}, 0
        self._size += _size_of(records) - _size_of(self._records.get(key, []))
        self._records[key] = records


def _size_of(records: list[Stored]) -> int:
    size = 0
    for each in records:
        size += _BYTES_BESIDE_A_RECORD + (len(each[1]) + len(each[2]) if type(each) is list else 0)
    return size
