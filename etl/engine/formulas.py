"""The tables of formulas in `sql/data/`, compiled to SQL expressions for the templates.

A formula names a form and, for each chip family, that form's operands, split by colons. A form is
plain SQL over named operands. In an operand, `eN` is a block's count of event N, and any other name
is a term of `term_formulas.csv` or a column of the block or its launch.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from opprof.etl.engine.reference import reference_table

_NAME = re.compile(r"\b[a-z]\w*")
_EVENT = re.compile(r"e(\d+)")
HEADER = re.compile(r"(aic_|aiv_)?(\w+).*")
_CORE_OF_PREFIX = {"aic_": "cube", "aiv_": "vector"}


@dataclass(frozen=True)
class Inputs:
    """All that some expressions read, directly or through terms."""

    events: list[int]
    terms: dict[str, dict[str, str]]
    """The SQL of each term for each family. A term comes after those that it reads."""


@dataclass(frozen=True)
class CoreMetrics:
    """The metrics of one kind of core."""

    family: str
    core: str
    names: list[str]
    expressions: list[str]

    @property
    def by_name(self) -> dict[str, str]:
        return dict(zip(self.names, self.expressions, strict=True))


@dataclass(frozen=True)
class Column:
    """One of a vendor report, by the vendor's definition."""

    header: str
    sql: str
    factor: str
    """Turns the value into the header's unit. A count has none."""
    core: str | None
    """The only kind of core that has a value, if there is such."""


@dataclass(frozen=True)
class Layout:
    """A row of `report_columns.csv`."""

    report: str
    family: str
    fixed: list[Column]
    if_used: list[Column]
    if_memory_detail: list[Column]

    @property
    def columns(self) -> list[Column]:
        return self.fixed + self.if_used + self.if_memory_detail


def metrics() -> list[CoreMetrics]:
    return [_core_metrics(family, core) for family, cores in _cores().items() for core in cores]


def operands(names: Iterable[str]) -> list[CoreMetrics]:
    """What these metrics count, before their forms make times or ratios of it."""
    rows = [row for name in names for row in _formulas_of(name)]
    return [
        CoreMetrics(family, core, [row["metric"] for row in own], [row[family] for row in own])
        for family, cores in _cores().items()
        for core in cores
        if (own := [row for row in rows if row[family] and _applies(row, core)])
    ]


def layouts(report: str, families: Iterable[str]) -> list[Layout]:
    wanted = set(families)
    parts = ("headers", "if_used", "if_memory_detail")
    return [
        Layout(report, row["family"], *(_columns(row[part], row["family"]) for part in parts))
        for row in reference_table("report_columns")
        if row["report"] == report and row["family"] in wanted
    ]


def inputs(expressions: Iterable[str], families: Sequence[str] = ()) -> Inputs:
    """For these families, or else for all. A query that binds no more than this plans faster."""
    names = _names_in(expressions)
    terms: dict[str, dict[str, str]] = {}
    for row in reversed(reference_table("term_formulas")):
        if row["term"] in names:
            form = _forms("term_forms")[row["form"]]
            terms[row["term"]] = {
                family: substitute(form["definition"], form["operands"], row[family])
                for family in families or _cores()
                if row[family]
            }
            names |= _names_in(terms[row["term"]].values())
    events = sorted(int(found[1]) for found in map(_EVENT.fullmatch, names) if found)
    return Inputs(events, dict(reversed(terms.items())))


def counted(formula: str, **operands: object) -> str:
    """A row of `metric_formulas.csv`, which has those of a system capture's counters."""
    row = _forms("metric_formulas", key="formula")[formula]
    return _with_operands(row["definition"], {name: str(sql) for name, sql in operands.items()})


def substitute(definition: str, names: str, operands: str) -> str:
    """The definition, with each operand in place of its name."""
    given = dict(zip(names.split(" : "), operands.split(" : "), strict=True))
    return _with_operands(definition, given)


def _with_operands(definition: str, given: Mapping[str, str]) -> str:
    if definition in given:
        return given[definition]
    bracketed = {name: f"({sql})" if " " in sql else sql for name, sql in given.items()}
    return _NAME.sub(lambda name: bracketed.get(name[0], name[0]), definition)


def _formulas_of(metric: str) -> list[dict[str, str]]:
    return [row for row in reference_table("block_formulas") if row["metric"] == metric]


def _core_metrics(family: str, core: str) -> CoreMetrics:
    rows = [row for row in reference_table("block_formulas") if row[family] and _applies(row, core)]
    expressions = [_metric(row, family, for_vendor=False) for row in rows]
    return CoreMetrics(family, core, [row["metric"] for row in rows], expressions)


def _columns(headers: str, family: str) -> list[Column]:
    return [_column(header, family) for header in headers.split()]


def _column(header: str, family: str) -> Column:
    """A header such as `aiv_mte2_time(us)` names a metric, and may name a kind of core."""
    prefix, metric = HEADER.findall(header.lower())[0]
    is_split = len(_cores()[family]) > 1
    core = _CORE_OF_PREFIX.get(prefix) if is_split else None
    (row,) = (
        row
        for row in reference_table("block_formulas")
        if row["metric"] == metric and row[family] and _applies(row, core or "core")
    )
    if is_split and row["cores"] != "both":
        core = row["cores"]
    factor = _forms("metric_forms")[row["form"]]["vendor_factor"]
    return Column(header, _metric(row, family, for_vendor=True), factor, core)


def _metric(row: Mapping[str, str], family: str, *, for_vendor: bool) -> str:
    form = _forms("metric_forms")[row["form"]]
    definition = (for_vendor and form["vendor_definition"]) or form["definition"]
    return substitute(definition, form["operands"], row[family])


def _applies(row: Mapping[str, str], core: str) -> bool:
    """A chip with one kind of core has the metrics of both."""
    return core == "core" or row["cores"] in (core, "both")


def _names_in(expressions: Iterable[str]) -> set[str]:
    return set(_NAME.findall(" ".join(expressions)))


@cache
def _forms(table: str, key: str = "form") -> dict[str, dict[str, str]]:
    return {row[key]: row for row in reference_table(table)}


@cache
def _cores() -> dict[str, list[str]]:
    """The kinds of core of each family."""
    return {row["family"]: row["core_kinds"].split() for row in reference_table("families")}
