"""The errors that the library raises. Each message says what is wrong and what to do next."""

from collections.abc import Collection


class OpprofError(Exception):
    """The base class of all errors that opprof raises on purpose."""


class UsageError(OpprofError):
    """An option or argument has an invalid value."""


class CaptureError(OpprofError):
    """A capture cannot be found, read or written, or conflicts with a loaded capture."""


class DatabaseError(OpprofError):
    """The database cannot be opened, read or written."""


class ExportError(OpprofError):
    """The exported files or the HTML report cannot be written."""


def require_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"There is no {what} {value!r}. Choose from {', '.join(choices)}.")
