"""The entry point."""

import gc
import sys
import threading
import time
from os.path import exists

SECONDS_BETWEEN_COLLECTIONS = 10.0


def main() -> None:
    # At the default threshold of 700, garbage collection takes a third of a large export's time. It slows the imports
    # too, so the threshold is raised before them.
    gc.set_threshold(50_000)
    threading.Thread(target=_collect_garbage, daemon=True).start()
    sys.path.sort(key=_has_namesakes)
    from ranktop import cli

    status = cli.run()
    # Skips the garbage collection at exit, which would visit every module's objects.
    gc.freeze()
    sys.exit(status)


def _has_namesakes(folder: str) -> bool:
    """Whether the folder has another project's modules that would hide ranktop's. Such folders go last in sys.path."""
    files = (name + end for name in ("leaderboard", "dashboard", "simulator") for end in (".py", "/__init__.py"))
    folder = folder or "."
    return any(exists(f"{folder}/{file}") for file in files) and not exists(f"{folder}/ranktop/cli.py")  # noqa: PTH110


def _collect_garbage() -> None:
    """Stops a long run's memory from growing, and takes at most 1% of the time.

    The threshold alone lets cycles pile up for minutes, and Python 3.14's collector falls behind a dashboard.
    """
    took = 0.0
    while True:
        time.sleep(max(SECONDS_BETWEEN_COLLECTIONS, 100 * took))
        began = time.thread_time()
        gc.collect()
        took = time.thread_time() - began


if __name__ == "__main__":
    main()
