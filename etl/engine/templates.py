"""One SQL template: its header, its column notes and what it reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from opprof.etl.engine.notes import column_notes
from opprof.etl.engine.quoting import literal

SCHEMAS = {
    "raw": "opprof_raw",
    "data": "opprof_model",
    "sources": "opprof_model",
    "core": "opprof_core",
    "derived": "opprof_model",
    "rules": "opprof_model",
    "v1": "opprof_v1",
    "user": "opprof_user",
}
"""The schema of each layer that a database holds. `export` and `commands` run when asked for."""

VIEW_NAME = re.compile(r"\w{1,100}")
"""A view's name is also that of its exported file."""

_REFERENCE = re.compile(r"⟨([\w.]+)⟩")
_DESCRIPTIVE = "Grain|Key|Scope|Split"
_EFFECTIVE = "Storage|Version|Into|Replaces|Needs|Applies|Requires"
_PROPERTY = re.compile(rf"({_DESCRIPTIVE}|{_EFFECTIVE}): *(.+?)\.?")
_JINJA_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_QUOTED_OR_COMMENT = re.compile(rf"""('.*?'|".*?")|--(?! (?:{_EFFECTIVE}):).*""")


def ref(name: str) -> str:
    """Jinja's `ref('layer.folder.name')`. It leaves a mark, which `Template.sql` replaces."""
    return f"⟨{name}⟩"


def unmarked_literal(text: object) -> str:
    """Jinja's `literal`. It splits a user's text where that would look like a mark."""
    quoted = literal(text)
    return f"({quoted})".replace("⟨", "⟨' || '") if "⟨" in quoted else quoted


def layer_of(name: str) -> str:
    return name.partition(".")[0]


def relation_of(name: str) -> str:
    """Its name in its schema. The folders of `v1` only sort its files."""
    layer, _, rest = name.partition(".")
    if layer == "v1":
        return rest.rpartition(".")[2]
    return name.replace(".", "_") if layer in ("sources", "derived", "rules") else rest


def qualified(name: str) -> str:
    """With the schema and never the catalog, so that a view binds under ATTACH."""
    return f"{SCHEMAS[layer_of(name)]}.{relation_of(name)}"


def without_comments(text: str) -> str:
    """What decides a template's rows."""
    lines = _JINJA_COMMENT.sub("", text).splitlines()
    code = (_QUOTED_OR_COMMENT.sub(r"\1", line) if "--" in line else line for line in lines)
    return "\n".join(filter(None, map(str.strip, code)))


@dataclass(frozen=True)
class Template:
    name: str
    """Its path with dots, as `ref()` takes it."""
    text: str
    """The rendered SELECT, with its references still marked."""

    def sql(self, resolve: Callable[[str], str] = qualified) -> str:
        return _REFERENCE.sub(lambda mark: resolve(mark[1]), self.text)

    @property
    def layer(self) -> str:
        return layer_of(self.name)

    @property
    def relation(self) -> str:
        return relation_of(self.name)

    @property
    def source(self) -> str | None:
        """The source whose folder it is in."""
        layer, *folders, _ = self.name.split(".")
        return folders[0] if layer == "sources" and folders else None

    @cached_property
    def dependencies(self) -> list[str]:
        needed = (name.partition("(")[0] for alternatives in self.needs for name in alternatives)
        return sorted({*_REFERENCE.findall(self.text), *needed})

    @property
    def description(self) -> str:
        return " ".join(line for line in self._header if line and not _PROPERTY.fullmatch(line))

    @property
    def grain(self) -> str:
        return self._property("Grain")

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(name for name in self._list("Key") if name != "none")

    @property
    def scope(self) -> str:
        """`capture` if a row depends on one capture alone, else `run`."""
        return self._property("Scope") or "capture"

    @property
    def storage(self) -> str:
        """`view`; `stored`, which a load adds to a table; or `temporary`, held while needed."""
        return self._property("Storage") or ("stored" if self.into else "view")

    @property
    def into(self) -> str:
        """The core table that it fills, if any."""
        return self._property("Into")

    @property
    def replaces(self) -> list[str]:
        """The SELECTs of contained sources that it fills that table in place of."""
        return self._list("Replaces")

    @cached_property
    def needs(self) -> list[list[str]]:
        """It has no rows if all the relations of any of these lists are empty.

        `table(column=glob)` stands for those of a table's rows.
        """
        return [need.split(" or ") for need in self._list("Needs")]

    @property
    def is_split(self) -> bool:
        """Whether a report leads its rows with `capture_id`, so that one query serves a batch."""
        return self._property("Split") == "capture_id"

    @property
    def applies(self) -> list[str]:
        """The capabilities without which a rule says nothing of a device."""
        return self._list("Applies")

    @property
    def requires(self) -> list[str]:
        """The capabilities without which a rule is not checked."""
        return self._list("Requires")

    @property
    def version(self) -> int:
        number = self._property("Version")
        return int(number) if number.isdecimal() else 1

    @property
    def comment(self) -> str:
        key = f" Key: {', '.join(self.key)}." if self.key else ""
        grain = f" Grain: {self.grain}." if self.grain else ""
        return f"{self.description}{grain}{key}".strip()

    @cached_property
    def notes(self) -> dict[str, str]:
        return column_notes(self.text)

    def _property(self, name: str) -> str:
        return self._properties.get(name, [""])[-1]

    def _list(self, name: str) -> list[str]:
        """A long list goes on under the same name."""
        return [item.strip() for line in self._properties.get(name, []) for item in line.split(",")]

    @cached_property
    def _header(self) -> list[str]:
        lines = takewhile(lambda line: line.startswith("--"), self.text.lstrip().splitlines())
        return [line.lstrip("-").strip() for line in lines]

    @cached_property
    def _properties(self) -> dict[str, list[str]]:
        properties: dict[str, list[str]] = {}
        for found in filter(None, map(_PROPERTY.fullmatch, self._header)):
            properties.setdefault(found[1], []).append(found[2])
        return properties
