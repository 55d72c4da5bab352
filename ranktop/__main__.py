"""The entry point."""

import gc
import sys


def main() -> None:
    # With the default of 700, a third of a large export goes into looking for garbage among its rows. The imports are
    # slowed as well, so this comes before them.
    gc.set_threshold(50_000)
    from ranktop import cli

    status = cli.run()
    # Spares the interpreter a last search through every module's objects.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
