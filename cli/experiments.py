"""The table that `opprof summary` shows for a run of experiments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from opprof.cli.layout import Block, Heading, Table, wrapped
from opprof.cli.terminal import fits_terminal
from opprof.etl.analysis import experiment_phrases as phrases
from opprof.etl.wording import counted

if TYPE_CHECKING:
    from opprof.etl.analysis.summarising import Summary

_LEAST_NEEDED = ("kernel", "labels", "pipe", "work")
"""The columns that a narrow terminal goes without, in this order."""


@dataclass(frozen=True)
class _Mixed(Table):
    """The times come before the text that explains them, so numbers are not only at the end."""

    numbers: Sequence[bool] = ()

    @property
    def right(self) -> list[bool]:
        return list(self.numbers)


def experiment_blocks(result: Summary) -> Iterator[Block]:
    rows = result.experiments
    kernel = phrases.shared_kernel(rows)
    yield Heading(f"{result.run}: {counted(len(rows), 'experiment')}{kernel and f' on {kernel}'}")
    if result.choice:
        yield wrapped("", f"This result covers only {result.choice}.")
    yield Heading(phrases.measure(rows))
    yield _table(phrases.table(rows))
    if winners := phrases.winners(rows):
        yield Heading("Fastest capture in each group that did the same work")
        yield _table(winners)
    yield ""
    for note in (*phrases.notes(result), phrases.how_to_choose(result, "summary")):
        yield wrapped("", note)


def _table(columns: list[phrases.Column]) -> Table:
    headers = [column.header for column in columns]
    rows = list(zip(*(column.cells for column in columns), strict=True))
    spare = [header for header in _LEAST_NEEDED if header in headers]
    if spare and not fits_terminal(headers, rows):
        return _table([column for column in columns if column.header != spare[0]])
    return _Mixed(headers, rows, numbers=[column.is_number for column in columns])
