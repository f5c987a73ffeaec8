"""What the library raises. Each message names the cause and the way out."""


class OpprofError(Exception):
    """The base of every error that opprof raises on purpose."""


class UsageError(OpprofError):
    """An option has a value that cannot work."""


class CaptureError(OpprofError):
    """A capture cannot be found, read or written, or clashes with one that is already loaded."""


class DatabaseError(OpprofError):
    """The database cannot be opened, read or written."""


class ExportError(OpprofError):
    """The reports cannot be written."""
