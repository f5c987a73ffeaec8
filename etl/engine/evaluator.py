"""Turning a template into SQL that runs, by deciding what each `ref()` in it stands for."""

from __future__ import annotations

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from operator import methodcaller
from typing import Any, TypeVar

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.engine.catalogue import LAYERS, Catalogue, TemplateError, catalogue_of
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.scopes import Scope, WholeDatabase
from opprof.etl.engine.statements import count_of, execute
from opprof.etl.engine.templates import SCHEMAS, Template, layer_of

_T = TypeVar("_T")
Row = dict[str, Any]

EMPTY_SELECTS = "opprof_model.empty_selects"
"""For each template that can be skipped, a SELECT with its columns and no rows."""

_SOME_ROWS = re.compile(r"(?P<table>[\w.]+)\((?P<column>\w+)=(?P<glob>.+)\)")


class Evaluator:
    """A ref is what the scope has; else nothing, a temporary table, or the template's own SQL."""

    def __init__(
        self,
        runner: Runner | DuckDBPyConnection,
        scope: Scope | None = None,
        catalogue: Catalogue | None = None,
        *,
        skips: bool = True,
        **options: object,
    ) -> None:
        """The templates of `export` and `commands` see `options`, and can ask for `rows(name)`."""
        self.options = options
        self._runner = runner if isinstance(runner, Runner) else Runner(runner)
        self._connection = self._runner.connection
        self._scope = scope or WholeDatabase()
        self._catalogue = catalogue or catalogue_of(self._connection)
        self._skips = skips
        self._temporaries: set[str] = set()
        self._writers: dict[str, list[Future[int]]] = {}
        self._readers: dict[str, list[Future[Any]]] = defaultdict(list)
        self._evaluated: dict[str, bool] = {}
        self._row_presence: dict[str, bool] = {}
        self._distinct_values: dict[tuple[str, str], list[str]] = {}

    def select(self, name: str, **options: object) -> str:
        """A query for the rows of a template. Its temporary inputs are made now."""
        return self._ready(lambda inputs: self._select(name, options, inputs))

    def rows(self, name: str, **options: object) -> list[Row]:
        def query(inputs: set[str]) -> str:
            if self._catalogue.header(name).storage == "temporary":
                return f"FROM {self._relation(name, inputs)}"
            return self._select(name, options, inputs)

        return _rows_of(execute(self._connection, self._ready(query)))

    def facts(self, name: str, **options: object) -> list[Row]:
        """What a template gets for `rows(name)`."""
        return self.rows(name, **options)

    def sql(self, template: Template) -> str:
        """The template's own SELECT, even if the database has its rows."""
        return self._ready(lambda inputs: self._sql(template, inputs))

    def start(
        self, name: str, work: Callable[[DuckDBPyConnection, str], _T], **options: object
    ) -> Future[_T]:
        """Gives `work` a connection and the template's own SELECT, once its inputs are there."""
        template, inputs = self._template(name, **options), set[str]()
        query = self._sql(template, inputs)

        def run(connection: DuckDBPyConnection) -> _T:
            with blaming(template):
                return work(connection, query)

        job = self._runner.start(run, after=self._writers_of(inputs))
        for read in inputs:
            self._readers[read].append(job)
        return job

    def prepare(self, *names: str) -> None:
        """Starts making the temporary tables that these templates are, or read."""
        for name in names:
            self._relation(name, set())

    def fill(self, table: str, step: str, insert: Callable[[str], str]) -> None:
        """Starts adding a step's rows, unless it is skipped. Its table's readers come later."""
        jobs = self._writers.setdefault(table, [])
        if not self.is_skipped(step):
            jobs.append(self.start(step, lambda cursor, query: count_of(cursor, insert(query))))

    def is_skipped(self, name: str) -> bool:
        """Whether its header shows that it has no rows here."""
        if not self._skips:
            return False
        needs = self._catalogue.header(name).needs
        return self._is_foreign(name) or not all(map(self.may_have_any, needs))

    def may_have_any(self, alternatives: Iterable[str]) -> bool:
        """They are written as in a header's `Needs`."""
        return any(map(self._may_have_rows, alternatives))

    def look_into(self, tables: Iterable[str]) -> None:
        """Finds which have rows. One query for all takes a quarter as long as one for each."""
        relations = {name: self._relation(name, set()) for name in tables}
        filled = with_rows(self._connection, relations)
        self._row_presence |= {name: name in filled for name in relations}

    def drop_temporaries(self, unless_read_by: Iterable[Template] = ()) -> None:
        for name in self._temporaries - self._inputs(unless_read_by):
            drop = f"DROP TABLE {self._runner.temporary(_flat(name))}"
            users = [*self._writers[name], *self._readers.pop(name, ())]
            self._runner.start(methodcaller("execute", drop), after=users)
            self._temporaries.remove(name)

    def _ready(self, query_of: Callable[[set[str]], str]) -> str:
        inputs: set[str] = set()
        query = query_of(inputs)
        for job in self._writers_of(inputs):
            job.result()
        return query

    def _writers_of(self, inputs: set[str]) -> list[Future[int]]:
        return [job for name in inputs for job in self._writers.get(name, ())]

    def _select(self, name: str, options: Mapping[str, object], inputs: set[str]) -> str:
        if layer_of(name) in SCHEMAS:
            return f"FROM {self._relation(name, inputs)}"
        return self._sql(self._template(name, **options), inputs)

    def _sql(self, template: Template, inputs: set[str]) -> str:
        return template.sql(lambda name: self._relation(name, inputs))

    def _relation(self, name: str, inputs: set[str]) -> str:
        """Adds the tables that it reads to `inputs`."""
        if given := self._scope.relation(name, self._catalogue):
            inputs.add(name)
            return given
        if name not in self._temporaries:
            if layer_of(name) in SCHEMAS and self.is_skipped(name) and name in self._empty_selects:
                return f"({self._empty_selects[name]})"
            is_temporary = self._catalogue.header(name).storage == "temporary"
            if not is_temporary and not self._scope.keeps(name, self._catalogue):
                return f"(\n{self._sql(self._template(name), inputs)}\n)"
            create = self._runner.create(_flat(name))
            job = self.start(name, lambda cursor, query: count_of(cursor, f"{create} AS\n{query}"))
            self._writers[name] = [job]
            self._temporaries.add(name)
        inputs.add(name)
        return self._runner.temporary(_flat(name))

    def _template(self, name: str, **options: object) -> Template:
        if layer_of(name) in SCHEMAS:
            return self._catalogue[name]
        return self._catalogue.render(name, {**self.options, **options, "rows": self.facts})

    def _may_have_rows(self, name: str) -> bool:
        """A view is not run to find out."""
        if some := _SOME_ROWS.fullmatch(name):
            return bool(fnmatch.filter(self._values(some["table"], some["column"]), some["glob"]))
        if name in self._writers:
            return any(job.result() for job in self._writers[name])
        if name not in self._row_presence:
            if self._scope.relation(name, self._catalogue):
                self.look_into([name])
            elif self.is_skipped(name):
                self._row_presence[name] = False
            elif self._catalogue.header(name).storage == "temporary":
                self._relation(name, set())
                return self._may_have_rows(name)
            else:
                return True
        return self._row_presence[name]

    def _values(self, table: str, column: str) -> list[str]:
        if (table, column) not in self._distinct_values:
            rows = self._connection.execute(
                f"SELECT DISTINCT {column}::VARCHAR {self.select(table)} WHERE {column} IS NOT NULL"
            )
            self._distinct_values[table, column] = [value for (value,) in rows.fetchall()]
        return self._distinct_values[table, column]

    def _inputs(self, templates: Iterable[Template]) -> set[str]:
        """All that evaluating them would read, as far as the tables that exist now."""
        seen: set[str] = set()
        pending = list(templates)
        while pending and self._temporaries:
            for name in set(pending.pop().dependencies) - seen:
                seen.add(name)
                if name not in self._temporaries and self._is_evaluated(name):
                    pending.append(self._catalogue[name])
        return seen

    def _is_evaluated(self, name: str) -> bool:
        """Remembered, since a load asks after each of its steps."""
        if name not in self._evaluated:
            is_own = layer_of(name) in LAYERS and not self._is_foreign(name)
            self._evaluated[name] = is_own and not self._scope.relation(name, self._catalogue)
        return self._evaluated[name]

    def _is_foreign(self, name: str) -> bool:
        source = self._catalogue.header(name).source
        return source is not None and self._scope.lacks(source)

    @cached_property
    def _empty_selects(self) -> dict[str, str]:
        return dict(self._connection.execute(f"FROM {EMPTY_SELECTS}").fetchall())


@contextmanager
def blaming(template: Template) -> Iterator[None]:
    """DuckDB's error does not say which template is at fault."""
    try:
        yield
    except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
        raise TemplateError(f"In {template.name}, or in what it reads: {error}") from error


def fetch(connection: DuckDBPyConnection, query: str) -> list[Row]:
    return _rows_of(connection.execute(query))


def _rows_of(result: DuckDBPyConnection) -> list[Row]:
    columns = [column[0] for column in result.description or ()]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def with_rows(connection: DuckDBPyConnection, relations: Mapping[str, str]) -> set[str]:
    """The names of those that have any."""
    firsts = [f"(SELECT {literal(name)} FROM {sql} LIMIT 1)" for name, sql in relations.items()]
    if not firsts:
        return set()
    return {name for (name,) in connection.execute(" UNION ALL ".join(firsts)).fetchall()}


def _flat(name: str) -> str:
    return name.replace(".", "_")


def delete_rows(connection: DuckDBPyConnection, tables: list[str], where: str = "true") -> None:
    """In order, and only where there are rows: even an idle DELETE would wait for a checkpoint."""
    own = {table: f"{table} WHERE {where}" for table in tables}
    for table in sorted(with_rows(connection, own), key=tables.index):
        connection.execute(f"DELETE FROM {own[table]}")
