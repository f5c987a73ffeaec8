"""Headings, lines and tables, which can be shown on a terminal or written as Markdown."""

from __future__ import annotations

import json
import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from opprof.cli.terminal import printable, say, show_table

_MOST_WIDTH = 100
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@!]")


@dataclass(frozen=True)
class Name:
    """Text from a user's program, which Markdown must not read as markup, a link or a mention."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str | Name]]
    left: int = 1
    """How many columns are text. The others are numbers, and are set to the right."""

    @property
    def right(self) -> list[bool]:
        return [index >= self.left for index in range(len(self.headers))]


Block = Heading | Table | str


def show(blocks: Iterable[Block]) -> None:
    for index, block in enumerate(blocks):
        if isinstance(block, Heading):
            say(f"\n{block.text}" if index else block.text, bold=True)
        elif isinstance(block, Table):
            show_table(block.headers, block.rows, right=block.right)
        else:
            say(block)


def wrapped(label: str, text: str) -> str:
    width = min(shutil.get_terminal_size().columns, _MOST_WIDTH)
    return textwrap.fill(
        text,
        width,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks))


def print_json(result: Any) -> None:
    print(json.dumps(asdict(result), indent=2, default=str, allow_nan=False))


def _markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {block.text}"
    if isinstance(block, Table):
        rule = ["---:" if is_right else "---" for is_right in block.right]
        cells = [[_cell(cell) for cell in row] for row in block.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in (block.headers, rule, *cells))
    return _MARKUP.sub(r"\\\g<0>", _one_line(block))


def _one_line(text: object) -> str:
    return " ".join(printable(text).split())


def _cell(cell: str | Name) -> str:
    if isinstance(cell, str):
        return cell
    text = _one_line(cell).replace("|", r"\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""
