"""The data folder of `ranktop serve`: one server at a time, and no loss when the durability changes."""

import fcntl
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from click import ClickException

from ranktop.embedded import disk, server

# Without the snapshot preamble, Redis and Valkey can each load the other's append-only file.
_APPEND_ONLY = {"appendonly": "yes", "aof-use-rdb-preamble": "no"}
DURABILITY = {
    "always": _APPEND_ONLY | {"appendfsync": "always"},
    "everysec": _APPEND_ONLY | {"appendfsync": "everysec"},
    "snapshot": {"save": "60 1"},
}
_LOCK_WAIT = 2.0


@contextmanager
def locked(folder: Path) -> Iterator[int]:
    """A descriptor that holds the folder's lock. The server inherits it, so the lock is held until the server exits."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        # A server whose `ranktop serve` was just killed needs a moment to close its files.
        deadline = time.monotonic() + _LOCK_WAIT
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise ClickException(
                        f"another server is using {folder}; stop it, or choose another --dir"
                    ) from None
                time.sleep(0.02)
        yield lock.fileno()


def convert(folder: Path, durability: str, lock: int) -> None:
    """Put the data in the form that `durability` loads. A server ignores the other form and would start empty."""
    snapshot, log, single_log = folder / "dump.rdb", folder / "appendonlydir", folder / "appendonly.aof"
    logged = log.exists() or single_log.exists()
    if durability != "snapshot" and snapshot.exists() and not logged:
        # An append-only file may begin with a snapshot, so renaming the snapshot converts it.
        snapshot.rename(single_log)
    elif durability == "snapshot" and logged:
        # An older snapshot may lie here. The server renames the new one into its place only once it is whole.
        old = _inode(snapshot)
        saver = server.start(folder, DURABILITY["always"] | DURABILITY["snapshot"] | server.OFFLINE, inherit=[lock])
        if not saver.stop() or _inode(snapshot) == old:
            cause = disk.write_failure(folder, durability, saver.output()) or saver.log_tail()
            raise ClickException(f"the data could not be saved as a snapshot, and is unchanged: {cause}")
        shutil.rmtree(folder / "replaced", ignore_errors=True)
        shutil.rmtree(log.rename(folder / "replaced"))


def _inode(file: Path) -> int | None:
    return file.stat().st_ino if file.exists() else None
