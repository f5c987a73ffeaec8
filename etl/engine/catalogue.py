"""All templates and reference tables, and the order in which they are built."""

from __future__ import annotations

import copy
import hashlib
import pickle
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from graphlib import TopologicalSorter
from pathlib import Path

import jinja2
from duckdb import DuckDBPyConnection

import opprof.sql
from opprof.etl.cache import CompiledTemplates, cached_file
from opprof.etl.engine import formulas
from opprof.etl.engine.core import CoreTable, core_relations, is_declared
from opprof.etl.engine.quoting import identifier
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.templates import (
    SCHEMAS,
    Template,
    layer_of,
    qualified,
    ref,
    unmarked_literal,
    without_comments,
)
from opprof.etl.engine.thresholds import Changed, changed_in, has_thresholds, with_values
from opprof.etl.spreadsheets import inert_sql

ROOT = Path(opprof.sql.__file__).parent
LAYERS = ("sources", "core", "derived", "rules", "v1", "export", "commands")


class TemplateError(Exception):
    """A fault in opprof's own templates."""


class Catalogue:
    def __init__(self, root: Path | None = None) -> None:
        """Without a `root` it names no path, so it can be stored for any install."""
        self._other_root = root
        self._paths = _templates_in(self._root)
        self._headers: dict[str, Template] = {}
        self._rendered: dict[str, Template] = {}
        self._digests: dict[str, str] = {}
        self._inputs: dict[str, set[str]] = {}
        self._thresholds: Changed = {}
        self._marked: dict[str, str] = {}
        """The text of each rendered template that has thresholds, before they are filled in."""

    def __getstate__(self) -> dict[str, object]:
        return {name: kept for name, kept in vars(self).items() if name not in ("_jinja", "data")}

    def with_thresholds(self, changed: Changed) -> Catalogue:
        """A copy with other values, for which nothing is rendered again."""
        if changed == self._thresholds:
            return self
        other = copy.copy(self)
        other._thresholds, other._digests = changed, {}
        other._rendered = self._rendered | {
            name: Template(name, with_values(text, changed)) for name, text in self._marked.items()
        }
        for listing in ("in_build_order", "tables", "views", "skippable"):
            vars(other).pop(listing, None)
        return other

    @property
    def _root(self) -> Path:
        return self._other_root or ROOT

    @cached_property
    def _jinja(self) -> jinja2.Environment:
        jinja = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self._root),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,
            cache_size=-1,
            bytecode_cache=CompiledTemplates(),
        )
        jinja.globals.update(
            ref=ref, table=reference_table, headers=self.headers, formulas=formulas
        )
        jinja.filters.update(identifier=identifier, literal=unmarked_literal, inert=inert_sql)
        return jinja

    @cached_property
    def data(self) -> dict[str, Path]:
        return {f"data.{path.stem}": path for path in sorted((self._root / "data").glob("*.csv"))}

    @property
    def names(self) -> list[str]:
        return list(self._paths)

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def __getitem__(self, name: str) -> Template:
        """A template of the layers that a database holds, which take no options."""
        if name not in self._rendered:
            declared = self._core.get(name) if layer_of(name) == "core" else None
            text = "" if declared else self._text(name, {})
            if has_thresholds(text):
                self._marked[name] = text
            self._rendered[name] = declared or Template(name, with_values(text, self._thresholds))
        return self._rendered[name]

    def render(self, name: str, options: Mapping[str, object]) -> Template:
        return Template(name, with_values(self._text(name, options), self._thresholds))

    def _text(self, name: str, options: Mapping[str, object]) -> str:
        try:
            return self._jinja.get_template(self._path(name)).render(options)
        except jinja2.TemplateError as error:
            raise TemplateError(f"In {name}: {error}") from error

    def header(self, name: str) -> Template:
        """A template that is not rendered, which is enough for its properties."""
        if layer_of(name) == "core" and name in self._core:
            return self._core[name]
        return self._file(name)

    def _file(self, name: str) -> Template:
        if name not in self._headers:
            self._headers[name] = Template(name, (self._root / self._path(name)).read_text("utf-8"))
        return self._headers[name]

    def headers(self, layer: str) -> list[Template]:
        return [self._file(name) for name in self._paths if layer_of(name) == layer]

    def layer(self, layer: str) -> list[Template]:
        return [self[name] for name in self._paths if layer_of(name) == layer]

    @cached_property
    def tables(self) -> list[Template]:
        """The core's tables and the stored steps, in build order."""
        return [t for t in self.in_build_order if t.storage == "stored" and not t.into]

    @cached_property
    def views(self) -> list[Template]:
        """Those of the core and of `v1`, and all that they read. The rest serve a load."""
        wanted = {t.name for t in self.in_build_order if t.layer in ("core", "v1")}
        for template in reversed(self.in_build_order):
            if template.name in wanted and template.storage == "view":
                shared = self._shared_in(template)
                read = {name for each in (template, *shared) for name in each.dependencies}
                wanted.update(read - {each.name for each in shared})
        return [t for t in self.in_build_order if t.name in wanted and t.storage == "view"]

    @cached_property
    def held(self) -> frozenset[str]:
        """The templates that a database has as tables or as views."""
        return frozenset(template.name for template in (*self.tables, *self.views))

    @cached_property
    def skippable(self) -> list[Template]:
        """The templates that may have to be replaced by an empty SELECT."""
        templates = (t for t in self.in_build_order if t.storage != "stored")
        return [t for t in templates if t.needs or t.into]

    def steps(self, sources: Collection[str]) -> list[Template]:
        """What adds rows to a table when a capture of these sources is loaded, in order."""

        def is_foreign(name: str) -> bool:
            return layer_of(name) == "sources" and self.header(name).source not in (None, *sources)

        headers = [h for layer in ("sources", "derived") for h in self.headers(layer)]
        own = [h for h in headers if h.storage == "stored" and not is_foreign(h.name)]
        names = {h.name for h in own} - {name for h in own for name in h.replaces}
        return [t for t in self._ordered(sorted(names), is_foreign) if t.name in names]

    def needed_raw_tables(self, sources: Collection[str]) -> list[str]:
        """Those that decide which templates of these sources are skipped."""
        own = (header for header in self.headers("sources") if header.source in sources)
        needed = {name for header in own for need in header.needs for name in need}
        return sorted(name for name in needed if layer_of(name) == "raw")

    def needed_tables(self, names: Iterable[str]) -> list[str]:
        """The stored tables that decide whether these templates are skipped."""
        needed = {table for name in names for need in self.header(name).needs for table in need}
        return sorted(name for name in needed & self.held if self.header(name).storage == "stored")

    def table_of(self, step: Template) -> str:
        """The table that a stored template adds its rows to."""
        if not step.into:
            return step.name
        table = self[step.into]
        return table.name if isinstance(table, CoreTable) else f"core.stored_{table.relation}"

    def reads(self, name: str, test: Callable[[str], bool]) -> bool:
        """Whether it, or anything that it is worked out from when queried, passes the test."""
        return test(name) or any(map(test, self._read_by(name)))

    def compares_captures(self, name: str) -> bool:
        return layer_of(name) in ("derived", "rules") and self.header(name).scope == "run"

    def definition(self, view: Template) -> str:
        """A view's SQL, with what it shares as CTEs."""
        shared = self._shared_in(view)
        names = {template.name: template.relation for template in shared}

        def sql(template: Template) -> str:
            return template.sql(lambda name: names.get(name) or qualified(name))

        # In one list, or as MATERIALIZED, they take DuckDB 1.4 gigabytes to store and to open.
        query = sql(view)
        for template in reversed(shared):
            query = f"WITH {template.relation} AS (\n{sql(template)}\n)\nFROM (\n{query}\n)"
        return query

    def _shared_in(self, view: Template) -> list[Template]:
        """DuckDB would compare the ranks anew for each rule, and a view has no temporary tables."""
        if any(layer_of(name) == "rules" for name in view.dependencies):
            test = self.compares_captures
        elif view.layer == "v1":
            test = self._is_temporary
        else:
            return []
        return self._ordered(view.dependencies, lambda name: not self.reads(name, test))

    def _is_temporary(self, name: str) -> bool:
        return name in self and self.header(name).storage == "temporary"

    def _read_by(self, name: str) -> set[str]:
        if name not in self._inputs:
            is_view = layer_of(name) in ("derived", "rules", "v1") and self[name].storage == "view"
            direct = self[name].dependencies if is_view else []
            self._inputs[name] = set(direct).union(*map(self._read_by, direct))
        return self._inputs[name]

    def digest(self, name: str) -> str:
        """Changes when the SQL of this relation, or of anything that it reads, changes."""
        if name not in self._digests:
            if layer_of(name) == "raw":
                parts = [name]
            elif name in self.data:
                parts = [self.data[name].read_text("utf-8")]
            else:
                template = self[name]
                parts = [without_comments(template.text), *map(self.digest, template.dependencies)]
            self._digests[name] = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
        return self._digests[name]

    def _knows(self, name: str) -> bool:
        is_listed = name in self._paths or name in self._core
        return is_listed or layer_of(name) == "raw" or name in self.data

    def _path(self, name: str) -> str:
        if name not in self._paths:
            raise TemplateError(f"There is no template {name}.")
        return self._paths[name]

    @cached_property
    def _core(self) -> dict[str, Template]:
        declared = {h.name: h for h in self.headers("core") if is_declared(h)}
        fillers = [header for header in self.headers("sources") if header.into]
        if stray := [filler for filler in fillers if filler.into not in declared]:
            raise TemplateError(f"{stray[0].name} fills {stray[0].into}, which is not declared.")
        return {
            relation.name: relation
            for name, table in declared.items()
            for relation in core_relations(table, [f for f in fillers if f.into == name])
        }

    @cached_property
    def in_build_order(self) -> list[Template]:
        return self._ordered([name for name in self._paths if layer_of(name) in SCHEMAS])

    def _ordered(
        self, names: Iterable[str], is_left_out: Callable[[str], bool] = lambda _: False
    ) -> list[Template]:
        """These templates and all that they read, each after its inputs."""
        graph: dict[str, list[str]] = {}
        pending = list(names)
        for name in pending:
            if name not in graph and layer_of(name) in LAYERS and not is_left_out(name):
                graph[name] = self[name].dependencies
                if unknown := [d for d in graph[name] if not self._knows(d)]:
                    raise TemplateError(f"In {name}: there is no {unknown[0]}.")
                pending += graph[name]
        return [self[name] for name in TopologicalSorter(graph).static_order() if name in graph]


@cache
def default_catalogue() -> Catalogue:
    """With the templates of a database rendered and their headers read, by an earlier process."""
    catalogue: Catalogue = pickle.loads(catalogue_file().read_bytes())
    return catalogue


def catalogue_of(connection: DuckDBPyConnection) -> Catalogue:
    """With the thresholds of this database."""
    return _with_thresholds(tuple(changed_in(connection).items()))


@lru_cache(maxsize=4)
def _with_thresholds(changed: tuple[tuple[str, str], ...]) -> Catalogue:
    return default_catalogue().with_thresholds(dict(changed))


def catalogue_file() -> Path:
    def write(path: Path) -> None:
        catalogue = Catalogue()
        # They remember what they are asked.
        for template in (*catalogue.in_build_order, *map(catalogue.header, catalogue.names)):
            _ = template.needs
        _ = catalogue.held
        path.write_bytes(pickle.dumps(catalogue, protocol=5))

    return cached_file("catalogue", write)


def _templates_in(root: Path) -> dict[str, str]:
    """The path of each, by its name. No two may have one name, here or in a database."""
    paths: dict[str, str] = {}
    owners: dict[str, Path] = {}
    for layer in LAYERS:
        for file in sorted((root / layer).rglob("*.sql")):
            path = file.relative_to(root)
            if "macros" in path.parts:
                continue
            name = ".".join(path.with_suffix("").parts)
            relation = qualified(name) if layer in SCHEMAS else name
            if (other := owners.setdefault(relation.lower(), path)) != path:
                raise TemplateError(f"{other} and {path} are both {relation}. Rename one.")
            paths[name] = path.as_posix()
    return paths
