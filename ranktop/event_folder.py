"""The private folder of an event under `ranktop host`: the scorekeepers' secret, and any server's data."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from ranktop import private_files

_SECRET = "scorekeepers-secret"


class EventFolder:
    def __init__(self, name: str, server_address: str | None, path: Path | None) -> None:
        """Without a `path`, each combination of name and server gets a folder of its own."""
        digest = hashlib.sha256(os.fsencode(f"{name}\0{server_address or ''}")).hexdigest()
        readable = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:24] or "event"
        self.path = (path or user_data_path("ranktop") / "events" / f"{readable}-{digest[:8]}").absolute()
        self._own = hashlib.sha256(os.fsencode(name)).hexdigest()[:8]
        """The suffix of this event's files, since several events can share a `path`."""

    def read(self, file: str) -> str | None:
        with suppress(FileNotFoundError):
            return (self.path / f"{file}-{self._own}").read_text("utf-8")
        return None

    def write(self, file: str, text: str) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        private_files.write(self.path / f"{file}-{self._own}", text.encode(), f"draft-{os.getpid()}")

    def secret(self) -> str | None:
        """None until the host has asked for a link."""
        return self.read(_SECRET)

    def scorekeepers_link(self, address: str, *, replace: bool = False) -> str:
        """`address` is that of the spectators' page."""
        if replace or not self.secret():
            self.write(_SECRET, secrets.token_urlsafe(16))
        return f"{address}scorekeeper#{self.secret()}"
