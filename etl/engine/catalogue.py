"""All templates and reference tables, and the order in which they are built."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import jinja2

import opprof.sql
from opprof.etl.cache import CompiledTemplates
from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.templates import Template, ref
from opprof.etl.exports.trace_cut import TraceCut

ROOT = Path(opprof.sql.__file__).parent

_INNER_KINDS = {"pytorch": ("system",)}

RowSource = Callable[[str], list[dict[str, Any]]]


class Catalogue:
    """The templates, rendered with an export's options. The database holds the defaults."""

    def __init__(
        self,
        *,
        format: str = "csv",
        absolute_time: bool = False,
        arrows: str = "host_to_device",
        cut: TraceCut | None = None,
    ) -> None:
        self._jinja = jinja2.Environment(
            loader=jinja2.FileSystemLoader(ROOT),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,
            bytecode_cache=CompiledTemplates(),
        )
        options = {"format": format, "absolute_time": absolute_time, "arrows": arrows}
        self._jinja.globals.update(
            ref=ref, table=reference_table, options={**options, "cut": cut or TraceCut()}
        )
        self._jinja.filters.update(identifier=identifier, literal=literal)
        self._paths = {
            f"{layer}.{path.stem}": path.relative_to(ROOT)
            for layer in ("model", "v1", "export")
            for path in sorted((ROOT / layer).rglob("*.sql"))
        }
        self._rendered: dict[str, Template] = {}
        self._digests: dict[str, str] = {}
        self.data = {f"data.{path.stem}": path for path in sorted((ROOT / "data").glob("*.csv"))}

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def __getitem__(self, name: str) -> Template:
        if name not in self._rendered:
            self._rendered[name] = self.render(name, rows=lambda _: [])
        return self._rendered[name]

    def render(self, name: str, rows: RowSource) -> Template:
        """`rows` lets a template whose columns depend on the capture query another for them."""
        source = self._jinja.get_template(self._paths[name].as_posix())
        return Template(name, source.render(rows=rows))

    def layer(self, layer: str) -> list[Template]:
        return [self[name] for name in self._paths if name.startswith(f"{layer}.")]

    @cached_property
    def in_build_order(self) -> list[Template]:
        return self._ordered(self._paths)

    @cached_property
    def stored(self) -> list[Template]:
        return [template for template in self.in_build_order if template.storage == "stored"]

    def stored_for(self, kind: str) -> list[Template]:
        """The stored models of one kind of capture: those in `model/<kind>/` for all it holds."""
        folders = [("model", held) for held in kinds_within(kind)]
        names = [name for name, path in self._paths.items() if path.parts[:2] in folders]
        return [template for template in self._ordered(names) if template.storage == "stored"]

    @cached_property
    def views(self) -> list[Template]:
        """The public and export views, and those that they read. The rest serve only the load."""
        wanted = {name for name in self._paths if not name.startswith("model.")}
        for template in reversed(self.in_build_order):
            if template.name in wanted and template.storage == "view":
                wanted.update(template.dependencies)
        return [t for t in self.in_build_order if t.name in wanted and t.storage == "view"]

    def digest(self, name: str) -> str:
        """Changes when the SQL of this relation, or of anything that it reads, changes."""
        if name not in self._digests:
            if name in self:
                parts = [self[name].text, *map(self.digest, self[name].dependencies)]
            else:
                parts = [self.data[name].read_text("utf-8") if name in self.data else name]
            self._digests[name] = _digest(parts)
        return self._digests[name]

    def _ordered(self, names: Iterable[str]) -> list[Template]:
        graph = {name: self[name].dependencies for name in names}
        return [self[name] for name in TopologicalSorter(graph).static_order() if name in graph]


def kinds_within(kind: str) -> tuple[str, ...]:
    """The kinds whose models and reports a capture of this kind has."""
    return (*_INNER_KINDS.get(kind, ()), kind)


@cache
def default_catalogue() -> Catalogue:
    return Catalogue()


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
