"""Reading results files as people save them. What is ambiguous is refused, with the option that settles it."""

from click import ClickException


class FileError(ClickException):
    """A file cannot be read with certainty. `reading.py` puts the file's name before the message."""
