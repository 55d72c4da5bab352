"""The header Idempotency-Key. It becomes the `id` of each write, which is what makes a repeat harmless.

A board keeps its ids by player, so it cannot tell when a key is reused for another player or board. To refuse such a
reuse too, this process remembers a fingerprint of the body that came with each recent key.
"""

import time
from collections import OrderedDict
from collections.abc import Sequence

from msgspec import to_builtins
from starlette.requests import Request

from ranktop.web.bodies import Item
from ranktop.web.errors import ApiError

LONGEST_KEY = 200
REMEMBERED_KEYS = 100_000
_REMEMBERED_SECONDS = 86_400


def key_of(request: Request) -> str | None:
    key = request.headers.get("idempotency-key")
    if key is not None and not (0 < len(key) <= LONGEST_KEY and key.isascii()):
        raise ApiError(400, "invalid", f"Idempotency-Key must have 1 to {LONGEST_KEY} ASCII characters")
    return key


class Keys:
    def __init__(self) -> None:
        self._used: OrderedDict[str, tuple[int, float]] = OrderedDict()

    def use(self, key: str, items: Sequence[Item]) -> bool:
        """Gives an id to each item that has none of its own. Returns True if the key is new."""
        # A client may write the fields of a repeat in another order.
        fingerprint, now = hash(repr(to_builtins(items, order="sorted"))), time.monotonic()
        known, since = self._used.get(key, (None, now))
        is_new = known is None or now - since > _REMEMBERED_SECONDS
        if is_new:
            self._used[key] = fingerprint, now
            if len(self._used) > REMEMBERED_KEYS:
                self._used.popitem(last=False)
        elif known != fingerprint:
            raise ApiError(
                422, "key_reused", "this Idempotency-Key came with another body; other scores need another key"
            )
        for number, item in enumerate(items):
            if item.id is None:
                # No header has a line break, so no other key gives this id, and it is unlike a caller's own.
                item.id = f"{key}\n{number}"
        return is_new

    def release(self, key: str) -> None:
        """Call it if nothing in a request counted, so that the request can be corrected and sent under the same key."""
        self._used.pop(key, None)
