"""Putting the views into a database, with their aliases and comments."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.database.raw import insert_rows
from opprof.etl.database.trial import Columns, UnfitViewError, create_user_view, stand_in, try_out
from opprof.etl.database.user_templates import read_templates
from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.evaluator import blaming
from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.engine.templates import SCHEMAS, Template, qualified

_ALIAS = re.compile(
    r"CREATE VIEW (\w+\.)?(\w+) AS SELECT \* FROM (?P<view>opprof_(v1|user)\.\2);?\s*"
)


def view_names(connection: DuckDBPyConnection) -> set[str]:
    """Every view, with its schema."""
    views = connection.execute("""
        SELECT schema_name || '.' || view_name FROM duckdb_views()
        WHERE database_name = current_database()
    """)
    return {name for (name,) in views.fetchall()}


def create_views(
    connection: DuckDBPyConnection, catalogue: Catalogue, kept: Collection[str]
) -> None:
    """The built-in ones. Those that are `kept` only get their comments anew."""
    for template in (view for view in catalogue.views if qualified(view.name) not in kept):
        with blaming(template):
            query = catalogue.definition(template)
            connection.execute(f"CREATE VIEW {qualified(template.name)} AS\n{query}")
    statements = [
        f"COMMENT ON {kind} {qualified(template.name)} IS {literal(template.comment)}"
        for kind, templates in (("TABLE", catalogue.tables), ("VIEW", catalogue.views))
        for template in templates
    ]
    columns = public_columns(connection)
    for template in catalogue.layer("v1"):
        statements += _comments(SCHEMAS["v1"], template, columns[template.relation])
    connection.execute(";\n".join(statements))


def store_user_views(connection: DuckDBPyConnection, folder: Path) -> list[str]:
    """Replace the definitions of the user's views with a folder's templates. Returns warnings."""
    columns, views, warnings = public_columns(connection), [], []
    templates = read_templates(folder, columns)
    with stand_in(columns) as trial:
        for template in templates:
            views.append(Template(f"user.{template.name}", template.query))
            try:
                types = try_out(trial, views[-1])
            except UnfitViewError as error:
                raise template.error(str(error), error.line) from error
            warnings += [
                f"{template.path}: {name} is a HUGEINT, which pandas rounds. Cast it to BIGINT."
                for name, type in types.items()
                if type == "HUGEINT"
            ]
    earlier = user_views(connection)
    if gone := sorted({view.relation for view in earlier} - {view.relation for view in views}):
        warnings.append(f"{folder} has no template for {', '.join(gone)}, so that view is dropped.")
    elif not views:
        warnings.append(f"{folder} has no .sql files, so no view is added.")
    if views == earlier:
        return warnings
    connection.execute("DELETE FROM opprof_raw.user_views")
    rows = [{"position": n, "name": v.relation, "query": v.text} for n, v in enumerate(views)]
    insert_rows(connection, "user_views", rows)
    return warnings


def user_views(connection: DuckDBPyConnection) -> list[Template]:
    """In build order. Their text is plain SQL, which is never rendered again."""
    rows = connection.execute("SELECT name, query FROM opprof_raw.user_views ORDER BY position")
    return [Template(f"user.{name}", query) for name, query in rows.fetchall()]


def public_columns(connection: DuckDBPyConnection, layer: str = "v1") -> dict[str, Columns]:
    """The columns of each view of `v1`, or of `user`."""
    rows = connection.execute(f"""
        SELECT table_name, column_name, data_type FROM duckdb_columns()
        WHERE database_name = current_database() AND schema_name = '{SCHEMAS[layer]}'
        ORDER BY table_name, column_index
    """).fetchall()
    columns: dict[str, Columns] = {}
    for view, column, data_type in rows:
        columns.setdefault(view, {})[column] = data_type
    return columns


def publish(
    connection: DuckDBPyConnection,
    catalogue: Catalogue,
    replaced: list[Template],
    kept: Collection[str],
) -> list[str]:
    """Create the user's views, and an alias in `main` of every public view. Returns warnings.

    They are made anew, since a `*` in one stands for more once a view gains a column. Only the
    aliases of the built-in views that were `kept` stay.
    """
    views, built_in, warnings = user_views(connection), public_columns(connection), []
    public = {t.relation: (t, built_in[t.relation]) for t in catalogue.layer("v1")}
    for view in replaced:
        connection.execute(f"DROP VIEW IF EXISTS {SCHEMAS['user']}.{identifier(view.relation)}")
    with stand_in(built_in if views else {}) as trial:
        for view in views:
            try:
                columns = try_out(trial, view)
            except UnfitViewError as error:
                warnings.append(
                    f"Your view {view.relation} cannot be built: {error} Fix its template, and run "
                    "`opprof upgrade --views DIR`."
                )
                continue
            create_user_view(connection, view)
            connection.execute(";\n".join(_comments(SCHEMAS["user"], view, columns)))
            if (name := view.relation.lower()) in public:
                warnings.append(
                    f"{name} now refers to your view. The built-in view is opprof_v1.{name}."
                )
            public[name] = view, columns
    return warnings + _create_aliases(connection, public, kept)


def _create_aliases(
    connection: DuckDBPyConnection,
    public: dict[str, tuple[Template, Columns]],
    kept: Collection[str],
) -> list[str]:
    in_main = _definitions_in_main(connection)
    matches = {name: _ALIAS.fullmatch(sql.replace('"', "")) for name, sql in in_main.items()}
    ours = {name: match["view"] for name, match in matches.items() if match}
    wanted = {name: qualified(template.name) for name, (template, _) in public.items()}
    current = {name for name, view in ours.items() & wanted.items() if view in kept}
    statements = [f"DROP VIEW main.{identifier(name)}" for name in ours.keys() - current]
    warnings = []
    for name, (template, columns) in public.items():
        alias = identifier(template.relation)
        if name in in_main.keys() - ours:
            view = qualified(template.name)
            warnings.append(
                f"main.{name} is your own table or view, so it was not changed. opprof's view is "
                f"{view}."
            )
            continue
        if name not in current:
            schema = SCHEMAS[template.layer]
            statements.append(f"CREATE VIEW main.{alias} AS SELECT * FROM {schema}.{alias}")
        statements += _comments("main", template, columns)
    connection.execute(";\n".join(statements))
    return warnings


def _comments(schema: str, template: Template, columns: Columns) -> Iterator[str]:
    view = f"{schema}.{identifier(template.relation)}"
    yield f"COMMENT ON VIEW {view} IS {literal(template.comment)}"
    for column in columns:
        if note := template.notes.get(column):
            yield f"COMMENT ON COLUMN {view}.{identifier(column)} IS {literal(note)}"


def _definitions_in_main(connection: DuckDBPyConnection) -> dict[str, str]:
    where = "WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal"
    return dict(
        connection.execute(f"""
            SELECT lower(table_name), sql FROM duckdb_tables() {where}
            UNION ALL
            SELECT lower(view_name), sql FROM duckdb_views() {where}
        """).fetchall()
    )
