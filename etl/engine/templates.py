"""One SQL template: its header, its column notes and what it reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from opprof.etl.engine.notes import column_notes

SCHEMAS = {
    "raw": "opprof_raw",
    "data": "opprof_model",
    "model": "opprof_model",
    "v1": "opprof_v1",
    "export": "opprof_export",
    "user": "opprof_user",
}
"""The schema of each layer. A layer reads only itself and those before it."""

VIEW_NAME = re.compile(r"\w{1,100}")
"""A view's name is also that of its exported file."""

_REFERENCE = re.compile(r"⟨([\w.]+)⟩")
_PROPERTY = re.compile(r"(Grain|Key|Scope|Storage|Version): *(.+?)\.?")


def ref(name: str) -> str:
    """Jinja's `ref('layer.name')`. It leaves a mark, which `Template.sql` replaces."""
    return f"⟨{name}⟩"


def qualified(name: str) -> str:
    """With the schema and never the catalog, so that a view binds under ATTACH."""
    layer, _, relation = name.partition(".")
    return f"{SCHEMAS[layer]}.{relation}"


@dataclass(frozen=True)
class Template:
    name: str
    """`layer.name`, as `ref()` takes it."""
    text: str
    """The rendered SELECT, with its references still marked."""

    def sql(self, resolve: Callable[[str], str] = qualified) -> str:
        return _REFERENCE.sub(lambda mark: resolve(mark[1]), self.text)

    @property
    def layer(self) -> str:
        return self.name.partition(".")[0]

    @property
    def relation(self) -> str:
        return self.name.partition(".")[2]

    @cached_property
    def dependencies(self) -> list[str]:
        return sorted(set(_REFERENCE.findall(self.text)))

    @property
    def description(self) -> str:
        return " ".join(line for line in self._header if line and not _PROPERTY.fullmatch(line))

    @property
    def grain(self) -> str:
        return self._properties.get("Grain", "")

    @property
    def key(self) -> tuple[str, ...]:
        columns = self._properties.get("Key", "none")
        return () if columns == "none" else tuple(name.strip() for name in columns.split(","))

    @property
    def scope(self) -> str:
        """`capture` if a row depends on one capture alone, else `run`."""
        return self._properties.get("Scope", "capture")

    @property
    def storage(self) -> str:
        """`view`; `stored`, a table filled at load; or `temporary`, held while loading."""
        return self._properties.get("Storage", "view")

    @property
    def version(self) -> int:
        number = self._properties.get("Version", "")
        return int(number) if number.isdecimal() else 1

    @property
    def comment(self) -> str:
        key = f" Key: {', '.join(self.key)}." if self.key else ""
        grain = f" Grain: {self.grain}." if self.grain else ""
        return f"{self.description}{grain}{key}".strip()

    @cached_property
    def notes(self) -> dict[str, str]:
        return column_notes(self.text)

    @cached_property
    def _header(self) -> list[str]:
        lines = takewhile(lambda line: line.startswith("--"), self.text.lstrip().splitlines())
        return [line.lstrip("-").strip() for line in lines]

    @cached_property
    def _properties(self) -> dict[str, str]:
        return {found[1]: found[2] for line in self._header if (found := _PROPERTY.fullmatch(line))}
