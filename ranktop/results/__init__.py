"""Reading results files as people save them. An ambiguous file is refused, naming the option that resolves it."""

from click import ClickException


class FileError(ClickException):
    """A file cannot be read with certainty. `reading.py` puts the file's name before the message."""
