"""The records that a connection expects players to have, so that a swap usually takes one round trip."""

from collections.abc import Hashable, Sequence
from typing import Any

from leaderboard.model.records import Stored

_MOST_BYTES = 32 << 20
_BYTES_BESIDE_A_RECORD = 400


class KnownRecords:
    """Any record may be wrong or missing, which costs a round trip and nothing else. So threads need no lock."""

    def __init__(self) -> None:
        self._records: dict[Hashable, Sequence[Stored]] = {}
        self._size = 0
        self.leagues: dict[Hashable, Any] = {}
        """Whole tables with head-to-head, which operations/opponents/known_leagues.py keeps."""

    def get(self, key: Hashable) -> Sequence[Stored] | None:
        """A player's record in each set that takes their scores."""
        return self._records.get(key)

    def put(self, key: Hashable, records: Sequence[Stored]) -> None:
        """Forgets all records once their sizes add up to the limit. A record that has been replaced still counts."""
        if self._size > _MOST_BYTES:
            self._records, self._size = {}, 0
        self._size += 0 if key in self._records else _BYTES_BESIDE_A_RECORD
        for each in records:
            self._size += len(each[1]) + len(each[2]) if type(each) is list else 0
        self._records[key] = records
