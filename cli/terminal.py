"""Showing things. Names come from users' code, so they are never read as markup or escapes."""

from __future__ import annotations

import codecs
import io
import logging
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Literal

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_COLOURS = {"error": "red", "data_loss": "red", "warning": "yellow", "note": "blue"}
_PIPE_WIDTH = 100_000
_WRAPPED_WIDTH = 30
_PLAIN = str.maketrans({"µ": "u", "█": "#", "→": "->", "±": "+/-"})


def prepare_streams() -> None:
    """GBK has no µ, and no encoding but UTF-8 has every name. A person also sees the notes."""
    codecs.register_error("opprof", _spell_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="opprof")
    if sys.stderr.isatty():
        logging.basicConfig(format="note: %(message)s")
        logging.getLogger("opprof").setLevel(logging.INFO)


def say(line: object = "", *, bold: bool = False) -> None:
    typer.echo(typer.style(printable(line), bold=True) if bold else printable(line))


def complain(severity: str, message: str) -> None:
    label = typer.style(f"{severity.replace('_', ' ')}:", fg=_COLOURS[severity], bold=True)
    typer.echo(f"{label} {printable(message)}", err=True)


def show_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[bool] = ()
) -> None:
    """`right` says which columns are set to the right. In a pipe, no cell is wrapped."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header, is_right in zip_longest(headers, right):
        justify: Literal["left", "right"] = "right" if is_right else "left"
        table.add_column(Text(printable(header)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text("NULL", "dim") if c is None else Text(printable(c)) for c in row))
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def fits_terminal(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> bool:
    """Whether a table stays readable. Long text may wrap, but not to a sliver."""
    widths = (max(len(str(cell)) for cell in column) for column in zip(headers, *rows, strict=True))
    needed = sum(min(width, _WRAPPED_WIDTH) + 3 for width in widths) - 3
    return not sys.stdout.isatty() or needed <= shutil.get_terminal_size().columns


def show_records(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Each row as a block, with a line for each column."""
    width = max(map(len, headers))
    for number, row in enumerate(rows, 1):
        say(f"-- row {number}", bold=True)
        for header, cell in zip(headers, row, strict=True):
            say(f"{header:<{width}}  {'NULL' if cell is None else cell}")
    if not rows:
        say(f"No rows. Columns: {', '.join(headers)}")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield lambda _doing, _share: None
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(bar_width=20),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda doing, share: bar.update(task, description=printable(doing), completed=share)


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def printable(value: object) -> str:
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", str(value))
