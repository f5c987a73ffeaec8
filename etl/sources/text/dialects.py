"""How a CSV file is written, from its start: a spreadsheet saves one in the user's own way."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

POINT_NUMBER = r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][+-]?\d+)?"
COMMA_NUMBER = r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][+-]?\d+)?"

DecimalMark = Literal[".", ","]

_HEAD_BYTES, _TOP_ROWS = 2**16, 12
_LEAST_CELLS = 3
"""Once a row has so many names, and a later one so many values, the data has begun."""
_DELIMITERS = ",;\t"
_NAME = re.compile(r'[^\W\d][^,;:"\t\r\n]{0,99}')
_SPACES = re.compile("[ \xa0\u202f]")
# A spreadsheet takes a time that ends in a TAB for text, and leaves its point alone.
_KEPT_AS_TEXT = re.compile(r".*\t|\d{13}.*")


class Dialect(NamedTuple):
    encoding: str
    delimiter: str
    header: tuple[str, ...]
    """Without the empty names at its end."""
    title_lines: int
    """How many lines are above the header."""


def dialect_of(path: Path) -> Dialect:
    """The header is the one of the first rows that has the most names."""
    encoding, head = _head(path)
    best, most = Dialect(encoding, ",", (), 0), 0
    if head.lstrip().startswith(("{", "[")):
        return best
    for delimiter in [each for each in _DELIMITERS if each in head] or ",":
        for line, row in islice(rows_in(io.StringIO(head, newline=""), delimiter), _TOP_ROWS):
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            others = [cell for cell in cells if cell and not _NAME.fullmatch(cell)]
            if (score := len(set(cells) - {"", *others}) - len(others)) > most:
                best, most = Dialect(encoding, delimiter, tuple(cells), line - 1), score
            elif min(most, len(others)) >= _LEAST_CELLS:
                break
    return best


def decimal_mark(path: Path, delimiter: str) -> DecimalMark | None:
    """None unless the numbers that can be read in only one way agree. `1,234` is not one."""
    marks: set[DecimalMark] = set()
    head = _head(path)[1]
    may_have_commas = delimiter != "," or '"' in head
    rows = rows_in(io.StringIO(head, newline=""), delimiter) if may_have_commas else ()
    for cell in {_SPACES.sub("", cell) for _, row in rows for cell in row}:
        is_point, is_comma = re.fullmatch(POINT_NUMBER, cell), re.fullmatch(COMMA_NUMBER, cell)
        if bool(is_point) != bool(is_comma) and not _KEPT_AS_TEXT.fullmatch(cell):
            marks.add("." if is_point else ",")
    return marks.pop() if len(marks) == 1 else None


def first_rows(path: Path, count: int) -> list[dict[str, str]]:
    """Their cells, by the plain names of the columns."""
    dialect = dialect_of(path)
    lines = islice(io.StringIO(_head(path)[1], newline=""), dialect.title_lines, None)
    rows = ([cell.strip() for cell in row] for _, row in rows_in(lines, dialect.delimiter))
    names = [plain_name(name) for name in dialect.header]
    return [dict(zip(names, row, strict=False)) for row in islice(filter(any, rows), 1, count + 1)]


def rows_in(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not an empty line, with the number of its first line."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    with suppress(csv.Error):
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1


@lru_cache(maxsize=2**12)
def plain_name(name: str) -> str:
    """What is left of a column's name however it is typed."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def _head(path: Path) -> tuple[str, str]:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    encoding = json.detect_encoding(head)
    return encoding, head.decode(encoding, "replace")
