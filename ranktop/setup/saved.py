"""Where a sheet's settings are saved: quiz.toml beside quiz.xlsx, or quiz-2.toml and so on if that name is taken."""

import os
from collections.abc import Sequence
from pathlib import Path

from click import ClickException

from ranktop import remote

_MOST_FILES = 100


def stem_of(files: Sequence[str]) -> str:
    return "shared-sheet" if isinstance(files[0], remote.SharedSheet) else Path(files[0]).stem


def find(files: Sequence[str]) -> str | None:
    """The event file that names just these files, if there is one."""
    return next((path for path in _paths(files) if os.path.isfile(path) and _is_about(path, files)), None)  # noqa: PTH113


def free_path(files: Sequence[str]) -> str:
    paths = _paths(files)
    return next((path for path in paths if not os.path.lexists(path)), paths[0])


def _paths(files: Sequence[str]) -> list[str]:
    """The paths that the event file may have. A shared sheet's are in the current folder."""
    start = str(Path(files[0]).with_name(f"{stem_of(files)}.toml")).removesuffix(".toml")
    return [f"{start}.toml", *(f"{start}-{number}.toml" for number in range(2, _MOST_FILES + 1))]


def _is_about(path: str, files: Sequence[str]) -> bool:
    import tomllib

    from ranktop import event_file

    def identity(name: str, folder: Path) -> str:
        return remote.export_address(name) if remote.is_address(name) else os.path.realpath(folder / name)

    try:
        text = event_file.text_of(path)
    except (ClickException, OSError):
        return False
    given = [each.address if isinstance(each, remote.SharedSheet) else each for each in files]
    try:
        named = tomllib.loads(text).get("files")
        found = [identity(str(name), Path(path).parent) for name in (named if isinstance(named, list) else [named])]
    except (ValueError, RecursionError):
        # A slip in the sheet's own event file must be reported, since the standings would differ without the file.
        return "files" in text and Path(given[0]).name in text
    return found == [identity(name, Path()) for name in given]
