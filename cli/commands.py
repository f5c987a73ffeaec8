"""The commands, and the options that stand before any of them."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

MODULES = {
    "load": "load",
    "summary": "summary",
    "whatif": "whatif",
    "diff": "diff",
    "report": "report",
    "export": "export",
    "sql": "sql",
    "info": "describe",
    "views": "describe",
    "thresholds": "thresholds",
    "plan": "plan",
    "demo": "demo",
    "synth": "synth",
    "remove": "remove",
    "upgrade": "load",
}
"""Where each command is, in the order of the help."""


def application(names: Iterable[str] = MODULES) -> typer.Typer:
    """Importing and building all commands takes a tenth of a second, so a run names its own."""
    app = typer.Typer(
        help="Analyze profile data from Huawei Ascend NPUs: load it into DuckDB, find bottlenecks, "
        "compare runs, and export the reports of msprof and torch_npu.",
        epilog="To try opprof without a capture, run: opprof demo",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    for name in names:
        command = getattr(import_module(f"opprof.cli.{MODULES[name]}"), name)
        # A query may begin with a `--` comment.
        app.command(context_settings={"ignore_unknown_options": name == "sql"})(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"opprof {version('opprof')}")
        raise typer.Exit


def _global_options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version",
            help="Show the version of opprof, and exit.",
            callback=_show_version,
            is_eager=True,
        ),
    ] = False,
    _debug: Annotated[
        bool, typer.Option("--debug", help="Show the Python traceback if the command fails.")
    ] = False,
) -> None:
    """`main` acts on --debug, so that it works after a command's name too."""
