"""Print a template's SQL, as DuckDB gets it: `python -m tests.render derived.timeline.activity`."""

import argparse
from collections import defaultdict
from pathlib import Path

from opprof import etl
from opprof.etl.analysis.gate import MEASURES
from opprof.etl.analysis.side_tables import Compared
from opprof.etl.choice import Choice
from opprof.etl.engine.catalogue import LAYERS, TemplateError, default_catalogue
from opprof.etl.engine.core import CoreTable
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.templates import SCHEMAS, layer_of, qualified
from opprof.etl.exports.options import ExportOptions

CATALOGUE = default_catalogue()

CHOICE = Choice.of("2-5", "0-3", "1s:2s", "decode")
EXAMPLE_OPTIONS = {
    "options": ExportOptions(critical_path=True),
    "run": "my_run",
    "runs": ["my_run"],
    "job": None,
    "ids": "1, 2",
    "capture_id": 1,
    "launch_number": 1,
    "top": 10,
    "most": 100,
    "slices": 100,
    "ranks": ((0, 3),),
    "choice": CHOICE,
    **vars(Compared(None, {"base": CHOICE, "new": Choice()}, ["MatMul*"], ["Add"], False)),
    "iterations": {"base": 100, "new": 50},
    "measures": MEASURES,
    "basis": defaultdict(lambda: True),
    "facts": defaultdict(lambda: True),
    **dict.fromkeys(("most_tasks", "most_stepless_tasks", "most_spans"), 100_000),
    **dict.fromkeys(("most_devices", "most_lanes", "path_id"), 1),
    "changed": [1],
    "walked": "walked",
    "with_modules": True,
    "table_name": "LLC",
}
"""What `export` and the other commands pass to their templates."""


def template(name, rows=lambda _: []):
    if layer_of(name) in SCHEMAS:
        return CATALOGUE[name]
    return CATALOGUE.render(name, {**EXAMPLE_OPTIONS, "rows": rows})


def relation(name):
    return qualified(name) if layer_of(name) in SCHEMAS else name.replace(".", "_")


def with_inputs(name, rows):
    """A query that runs on any database: the steps that none holds come first, as CTEs."""
    held = {t.name for t in (*CATALOGUE.tables, *CATALOGUE.views)}
    steps = {}

    def resolve(read):
        if read in held or layer_of(read) not in LAYERS:
            return qualified(read)
        step = read.replace(".", "_")
        if step not in steps:
            steps[step] = template(read, rows).sql(resolve)
        return step

    if isinstance(CATALOGUE.header(name), CoreTable):
        return f"FROM {qualified(name)}"
    own = template(name, rows).sql(resolve)
    ctes = ",\n\n".join(f"{step} AS (\n{sql}\n)" for step, sql in steps.items())
    return f"WITH\n{ctes}\n\nFROM (\n{own}\n)" if steps else own


def write_all(folder):
    for name in CATALOGUE.names:
        path = folder / f"{name}.sql"
        header = CATALOGUE.header(name)
        sql = header.text if isinstance(header, CoreTable) else template(name).sql(relation)
        path.write_text(sql.rstrip() + "\n", "utf-8")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("name", nargs="?", help="as ref() takes it, or the template's path")
    what.add_argument("--all", type=Path, metavar="FOLDER", help="write every template there")
    parser.add_argument("--db", help="make it a query that runs on this database")
    given = parser.parse_args(arguments)
    if given.all:
        given.all.mkdir(parents=True, exist_ok=True)
        return write_all(given.all)
    name = given.name.removeprefix("sql/").removesuffix(".sql").replace("/", ".")
    try:
        if not given.db:
            return print(template(name).sql(relation))
        with etl.connect(given.db) as connection:
            print(with_inputs(name, Evaluator(connection, **EXAMPLE_OPTIONS).rows))
    except (TemplateError, etl.OpprofError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
