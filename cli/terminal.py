"""Showing things. Names come from users' code, so they are never read as markup or escapes."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES = {"error": "bold red", "data_loss": "bold red", "warning": "yellow", "info": "dim"}
_PIPE_WIDTH = 100_000


def plain(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", str(value)), style)


def say(line: object = "", style: str = "") -> None:
    Console(soft_wrap=True).print(plain(line, style))


def complain(severity: str, message: str) -> None:
    label = plain(f"{severity.replace('_', ' ')}: ", _STYLES[severity])
    Console(stderr=True, soft_wrap=True).print(Text.assemble(label, plain(message)))


def show_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[bool] = ()
) -> None:
    """`right` says which columns are set to the right. In a pipe, no cell is wrapped."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header, is_right in zip_longest(headers, right):
        table.add_column(plain(header), justify="right" if is_right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain("NULL", "dim") if cell is None else plain(cell) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and nothing in a pipe."""
    columns = (
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda doing, share: bar.update(task, description=plain(doing).plain, completed=share)
