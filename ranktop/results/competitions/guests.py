from collections.abc import Sequence

from ranktop.results.tables.table import Table


def marked_in(files: Sequence[Table], *, lowest_wins: bool) -> set[str]:
    return set()
