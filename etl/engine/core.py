"""The tables of `sql/core/`, which are declared, and which the sources fill."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from opprof.etl.engine.templates import Template, ref

_DECLARATION = re.compile(r"^CREATE TABLE \w+ ", re.MULTILINE)
_CONSTRAINT = re.compile(r" (?:DEFAULT|NOT NULL).*")
_COLUMN = re.compile(r"((?:^  --.*\n)*)^  (\w+) (.+?),?( +-- .*)?$", re.MULTILINE)
"""Its note stands beside it, or above it if it is long."""


@dataclass(frozen=True)
class CoreTable(Template):
    """Its text is a CREATE TABLE."""

    fillers: tuple[str, ...] = ()

    @property
    def storage(self) -> str:
        return "stored"

    @cached_property
    def dependencies(self) -> list[str]:
        return list(self.fillers)

    @cached_property
    def columns(self) -> dict[str, str]:
        """The type of each."""
        return {name: _CONSTRAINT.sub("", text) for name, text in self.definitions.items()}

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The type of each, with its default or its constraints."""
        return {name: definition for _, name, definition, _ in self._columns}

    @cached_property
    def notes(self) -> dict[str, str]:
        return {
            name: " ".join((above + beside).replace(" -- ", " ").split())
            for above, name, _, beside in self._columns
        }

    @property
    def _columns(self) -> list[tuple[str, str, str, str]]:
        return _COLUMN.findall(_DECLARATION.split(self.text)[1])


def is_declared(template: Template) -> bool:
    return template.layer == "core" and bool(_DECLARATION.search(template.text))


def core_relations(declared: Template, fillers: Sequence[Template]) -> list[Template]:
    """The table; or, if some source gives its rows as a view, a table and a view over both."""
    stored = tuple(filler.name for filler in fillers if filler.storage == "stored")
    views = [filler.name for filler in fillers if filler.storage == "view"]
    if not views:
        return [CoreTable(declared.name, declared.text, stored)]
    table = CoreTable(f"core.stored_{declared.relation}", declared.text, stored)
    columns = ", ".join(
        # Within a load the id has a narrower type.
        name if name == "capture_id" else f"{name}::{type} AS {name}"
        for name, type in table.columns.items()
    )
    header = _DECLARATION.split(declared.text)[0]
    parts = [f"FROM {ref(table.name)}", *(f"SELECT {columns} FROM {ref(view)}" for view in views)]
    needs = f"-- Needs: {' or '.join([table.name, *views])}.\n"
    return [table, Template(declared.name, header + needs + "\nUNION ALL\n".join(parts))]
