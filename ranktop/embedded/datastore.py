"""The data folder of `serve` and `host`: one server at a time, safe changes of durability, and failed writes."""

import errno
import fcntl
import os
import re
import resource
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from click import ClickException

from ranktop.embedded import server
from ranktop.embedded.process import Guarded

# Without the snapshot preamble, Redis and Valkey can each load the other's append-only file.
_APPEND_ONLY = {"appendonly": "yes", "aof-use-rdb-preamble": "no"}
DURABILITY = {
    "always": _APPEND_ONLY | {"appendfsync": "always"},
    "everysec": _APPEND_ONLY | {"appendfsync": "everysec"},
    "snapshot": {"save": "60 1"},
}
_AFTER_A_FAILED_WRITE = {
    "always": "every acknowledged score is saved",
    "everysec": "the last second's scores may be lost",
    "snapshot": "scores since the last snapshot are lost",
}
_LOCK_WAIT = 2.0
_APPEND_FAILED = re.compile(
    r"Error writing to the AOF file|Short write while writing to the AOF|Fail to fsync the AOF|Can't persist AOF"
)
_SNAPSHOT_FAILED = re.compile(
    r"Background saving (error|terminated by signal (?!(10|30)\b))|Error trying to save the DB"
)
"""The server itself ends a background save with SIGUSR1, which is signal 10 on Linux and 30 on macOS."""
_CAUSES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EACCES, errno.ENOENT)
_PROBE = b"\n" * 4096


@contextmanager
def serving(
    folder: Path, durability: str, settings: Mapping[str, object], *, restores_terminal: bool = False
) -> Iterator[Guarded]:
    """Runs a server on the data in `folder`. Leaving the block raises, unless the server has saved all its data."""
    os.umask(0o077)
    with _locked(folder) as lock:
        _check_writable(folder)
        _convert(folder, durability, lock)
        settings = {**DURABILITY[durability], **settings}
        with server.start(folder, settings, inherit=[lock], restores_terminal=restores_terminal) as running:
            yield running
            # Look before stopping too, since only the end of the server's output is kept.
            failure = _write_failure(folder, durability, running.output())
            is_clean = running.stop()
    if failure := _write_failure(folder, durability, running.output()) or failure:
        raise ClickException(f"{failure}; {_AFTER_A_FAILED_WRITE[durability]}")
    if not is_clean:
        raise ClickException(f"the server stopped unexpectedly: {running.log_tail()}")


def fails_before(stop: threading.Event, running: Guarded, folder: Path, durability: str) -> bool:
    """Waits for `stop`. Returns True at once if the server ends, or cannot write its data."""
    while not stop.wait(0.2):
        if not running.running or _write_failure(folder, durability, running.output()):
            return True
    return False


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """A descriptor that holds the folder's lock. The server inherits it, so the lock is held until the server exits."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        # A server whose command was just killed needs a moment to close its files.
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


def _convert(folder: Path, durability: str, lock: int) -> None:
    """Put the data in the form that `durability` loads. A server ignores the other form and would start empty."""
    snapshot, log, single_log = folder / "dump.rdb", folder / "appendonlydir", folder / "appendonly.aof"
    logged = log.exists() or single_log.exists()
    if durability != "snapshot" and snapshot.exists() and not logged:
        # An append-only file may begin with a snapshot, so renaming the snapshot converts it.
        snapshot.rename(single_log)
    elif durability == "snapshot" and logged:
        # An older snapshot may be here. The server renames a complete new one over it, so a new inode shows success.
        old = _inode(snapshot)
        saver = server.start(folder, DURABILITY["always"] | DURABILITY["snapshot"] | server.OFFLINE, inherit=[lock])
        if not saver.stop() or _inode(snapshot) == old:
            cause = _write_failure(folder, durability, saver.output()) or saver.log_tail()
            raise ClickException(f"the data could not be saved as a snapshot, and is unchanged: {cause}")
        shutil.rmtree(folder / "replaced", ignore_errors=True)
        shutil.rmtree(log.rename(folder / "replaced"))


def _inode(file: Path) -> int | None:
    return file.stat().st_ino if file.exists() else None


def _check_writable(folder: Path) -> None:
    """Refuse a folder that has no room. A server would start there, and fail only when it has scores to keep."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(_PROBE)
        (folder / server.LOG_NAME).write_bytes(b"\n")
    except OSError as error:
        raise ClickException(f"cannot write to {folder}: {error.strerror}") from None


def _write_failure(folder: Path, durability: str, output: str) -> str | None:
    """A message if the server's `output` says that it cannot write the file which `durability` relies on."""
    failed = (_SNAPSHOT_FAILED if durability == "snapshot" else _APPEND_FAILED).search(output)
    if failed is None:
        return None
    cause = max(map(os.strerror, _CAUSES), key=output.rfind)
    if cause not in output:
        cause = _cause_of_short_write(folder) if failed[0].startswith("Short write") else f"see {server.LOG_NAME} there"
    return f"cannot write to {folder}: {cause}"


def _cause_of_short_write(folder: Path) -> str:
    """Guesses the cause, since the system gives no error number for a partial write."""
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    limited = limit != resource.RLIM_INFINITY and limit < shutil.disk_usage(folder).free
    return os.strerror(errno.EFBIG if limited else errno.ENOSPC)
