"""The `opprof` command."""

from __future__ import annotations

import gc
import signal
import sys
from functools import cache
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.main import get_command

from opprof import etl
from opprof.cli import (
    demo,
    describe,
    diff,
    export,
    load,
    plan,
    remove,
    report,
    sql,
    summary,
    synth,
    whatif,
)
from opprof.cli.terminal import complain, prepare_streams

app = typer.Typer(
    help="Load Ascend NPU profiles into DuckDB, query them, and export the vendor's reports.",
    epilog="No capture at hand? Try: opprof demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(load.load)
# A query may begin with a `--` comment.
app.command(context_settings={"ignore_unknown_options": True})(sql.sql)
for command in (
    summary.summary,
    whatif.whatif,
    diff.diff,
    report.report,
    export.export,
    describe.info,
    describe.views,
    plan.plan,
    demo.demo,
    synth.synth,
    remove.remove,
    load.upgrade,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"opprof {version('opprof')}")
        raise typer.Exit


@app.callback()
def _global_options(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
    _debug: Annotated[bool, typer.Option("--debug", help="Show a traceback on failure.")] = False,
) -> None:
    """`main` acts on --debug, so that it works after a command's name too."""


def main() -> None:
    """The one place where errors become messages and exit codes."""
    # A command makes little cyclic garbage, and collecting during the imports slows every one.
    gc.set_threshold(200_000)
    # A job scheduler's stop then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    prepare_streams()
    try:
        _command().main(arguments, prog_name="opprof")
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        sys.exit(_report(error))
    finally:
        gc.freeze()  # and so does the collection on exit


@cache
def _command() -> Any:
    """Typer would show a flag's type in the help, as if it took a value."""
    top: Any = get_command(app)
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
    complain("error", f"{type(error).__name__}: {error}. Run it again with --debug to see where.")
    return 1


def _messages(error: etl.OpprofError) -> list[str]:
    if isinstance(error, etl.DiffError):
        return error.result.obstacles
    return error.failures if isinstance(error, etl.LoadError) else [str(error)]
