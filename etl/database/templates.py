"""One SQL template: its header, its column notes and what it reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

SCHEMAS = {
    "raw": "opprof_raw",
    "data": "opprof_model",
    "model": "opprof_model",
    "v1": "opprof_v1",
    "export": "opprof_export",
}
"""The schema of each layer. A layer reads only itself and those before it."""

_REFERENCE = re.compile(r"⟨([\w.]+)⟩")
_PROPERTY = re.compile(r"-- (Grain|Key|Scope|Storage|Version): (.+?)\.?")
_NOTED_COLUMN = re.compile(
    r"""
    (?:SELECT|DISTINCT|,)\n
    (?P<note>(?:(?P<indent>[ ]+)--.*\n)+)
    # The expression's first line, then any that are indented further or that close it.
    (?P<column>.*(?:\n(?P=indent)(?:[ ]|\)|END\b).*)*?)
    (?=,\n(?P=indent)[^ ]|\n[ ]*FROM\b|\s*\Z)
    """,
    re.VERBOSE,
)
_LAST_NAME = re.compile(r'(?:"([^"]+)"|(\w+))$')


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
        return " ".join(line[3:] for line in self._header if not _PROPERTY.fullmatch(line))

    @property
    def grain(self) -> str:
        return self._properties["Grain"]

    @property
    def key(self) -> tuple[str, ...]:
        columns = self._properties["Key"]
        return () if columns == "none" else tuple(columns.split(", "))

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
        return int(self._properties.get("Version", 1))

    @property
    def comment(self) -> str:
        key = f" Key: {', '.join(self.key)}." if self.key else ""
        return f"{self.description} Grain: {self.grain}.{key}"

    @cached_property
    def notes(self) -> dict[str, str]:
        """The comment above each item of a select list, by the item's name. The last one wins."""
        notes, position = {}, 0
        while found := _NOTED_COLUMN.search(self.text, position):
            if name := _LAST_NAME.search(found["column"]):
                lines = (line.strip()[3:] for line in found["note"].splitlines())
                notes[name[1] or name[2]] = " ".join(lines)
            position = found.end("note")
        return notes

    @cached_property
    def _header(self) -> list[str]:
        return list(takewhile(lambda line: line.startswith("--"), self.text.splitlines()))

    @cached_property
    def _properties(self) -> dict[str, str]:
        return {found[1]: found[2] for line in self._header if (found := _PROPERTY.fullmatch(line))}
