"""The entry point."""

import gc
import sys
import threading
import time
from os.path import exists

SECONDS_BETWEEN_COLLECTIONS = 10.0


def main() -> None:
    # With the default of 700, a third of a large export goes into looking for garbage among its rows. The imports are
    # slowed as well, so this comes before them.
    gc.set_threshold(50_000)
    threading.Thread(target=_collect_garbage, daemon=True).start()
    sys.path.sort(key=_has_namesakes)
    from ranktop import cli

    status = cli.run()
    # Spares the interpreter a last search through every module's objects.
    gc.freeze()
    sys.exit(status)


def _has_namesakes(folder: str) -> bool:
    """Whether a project there has modules of its own with the names of ranktop's, which must then be found first."""
    files = (name + end for name in ("leaderboard", "dashboard", "simulator") for end in (".py", "/__init__.py"))
    folder = folder or "."
    return any(exists(f"{folder}/{file}") for file in files) and not exists(f"{folder}/ranktop/cli.py")  # noqa: PTH110


def _collect_garbage() -> None:
    """Keeps the memory of a long run level, in at most a hundredth of its time.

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
