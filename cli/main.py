"""The `opprof` command."""

from __future__ import annotations

import signal
import sys
from functools import cache
from typing import Any

import typer
from typer.main import get_command

from opprof import etl
from opprof.cli.commands import MODULES, application
from opprof.cli.terminal import complain, prepare_streams


def main() -> None:
    """The one place where errors become messages and exit codes."""
    # A job scheduler's stop then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    prepare_streams()
    try:
        names = [name for name in arguments[:1] if name in MODULES] or MODULES
        _command(*names).main(arguments, prog_name="opprof")
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        sys.exit(_report(error))


@cache
def _command(*names: str) -> Any:
    """Typer would show a flag's type in the help, as if it took a value."""
    top: Any = get_command(application(names))
    for each in (top, *top.commands.values()):
        for parameter in each.get_params(typer.Context(each, **top.context_settings)):
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
    return top


def _report(error: Exception) -> int:
    if isinstance(error, etl.OpprofError):
        for message in _messages(error):
            complain("error", message)
        return 2 if isinstance(error, etl.UsageError) else 1
    complain(
        "error",
        f"{type(error).__name__}: {error}. Run the command again with --debug to see the "
        "traceback.",
    )
    return 1


def _messages(error: etl.OpprofError) -> list[str]:
    if isinstance(error, etl.DiffError):
        return error.result.obstacles
    return error.failures if isinstance(error, etl.LoadError) else [str(error)]
