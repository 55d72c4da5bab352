"""Finds out that a server cannot write its data, and why."""

import errno
import os
import re
import resource
import shutil
import tempfile
from pathlib import Path

from click import ClickException

from ranktop.embedded.server import LOG_NAME

_APPEND_FAILED = re.compile(
    r"Error writing to the AOF file|Short write while writing to the AOF|Fail to fsync the AOF|Can't persist AOF"
)
_SNAPSHOT_FAILED = re.compile(
    r"Background saving (error|terminated by signal (?!(10|30)\b))|Error trying to save the DB"
)
"""The server itself ends a background save with SIGUSR1, which is signal 10 on Linux and 30 on macOS."""
_CAUSES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EACCES, errno.ENOENT)
_PROBE = b"\n" * 4096


def check_writable(folder: Path) -> None:
    """Refuse a folder that has no room. A server would start there, and fail only when it has scores to keep."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(_PROBE)
        (folder / LOG_NAME).write_bytes(b"\n")
    except OSError as error:
        raise ClickException(f"cannot write to {folder}: {error.strerror}") from None


def write_failure(folder: Path, durability: str, output: str) -> str | None:
    """A message if the server's `output` says that it cannot write the file which `durability` relies on."""
    failed = (_SNAPSHOT_FAILED if durability == "snapshot" else _APPEND_FAILED).search(output)
    if failed is None:
        return None
    cause = max(map(os.strerror, _CAUSES), key=output.rfind)
    if cause not in output:
        cause = _cause_of_short_write(folder) if failed[0].startswith("Short write") else f"see {LOG_NAME} there"
    return f"cannot write to {folder}: {cause}"


def _cause_of_short_write(folder: Path) -> str:
    """The system gives no error for a write that fits in part."""
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    limited = limit != resource.RLIM_INFINITY and limit < shutil.disk_usage(folder).free
    return os.strerror(errno.EFBIG if limited else errno.ENOSPC)
