"""Earlier releases of the library, taken from this repository's history."""

import importlib
import io
import re
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import leaderboard

FIRST_RELEASE, SECOND_RELEASE = "29061ce", "ae9f04b"
ROOT = Path(__file__).parents[2]
OWN_NAME = re.compile(rb'(?<=from )leaderboard\b|(?<=")leaderboard(?=\.")')
"""The package's name in an import, or as a prefix of modules' names. It is also the default name of a board."""


@contextmanager
def imported(commit, name, folder):
    """That commit's library, under another name."""
    command = ["git", "archive", f"--prefix={name}/", f"{commit}:leaderboard"]
    archive = subprocess.run(command, capture_output=True, cwd=ROOT)
    if archive.returncode:
        pytest.skip(f"this copy lacks the history back to {commit}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            path, content = folder / member.name, files.extractfile(member).read()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(OWN_NAME.sub(name.encode(), content) if path.suffix == ".py" else content)
    sys.path.append(str(folder))
    try:
        yield importlib.import_module(name)
    finally:
        sys.path.remove(str(folder))


class Translated:
    """Another release's server or board, which takes this release's rows and raises this release's errors."""

    def __init__(self, target, release):
        self.target, self.release = target, release

    def __getattr__(self, name):
        member = getattr(self.target, name)
        if not callable(member):
            return self._result(member)

        def call(*arguments, **options):
            try:
                return self._result(member(*map(self._argument, arguments), **options))
            except self.release.LeaderboardError as error:
                raise getattr(leaderboard, type(error).__name__)(str(error)) from error

        return call

    def _argument(self, given):
        if isinstance(given, list):
            return list(map(self._argument, given))
        if isinstance(given, leaderboard.Row | leaderboard.MatchRow):
            kind = getattr(self.release, type(given).__name__)
            return kind(*given[: len(kind._fields)])
        return given

    def _result(self, found):
        return Translated(found, self.release) if isinstance(found, self.release.Leaderboard) else found
