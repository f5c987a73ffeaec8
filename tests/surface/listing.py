"""The public surface, a line for each promise. `make surface` records the new ones."""

import csv
import dataclasses
import inspect
import json
import re
import sqlite3
import sys
import tempfile
import types
import typing
from contextlib import closing
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from fixtures.databases import stored_database
from opprof import etl
from opprof.cli.commands import application
from opprof.etl.database.schema import FORMAT_VERSION
from opprof.etl.engine.reference import reference_table
from opprof.etl.exports.msprof_output import MSPROF_OUTPUT
from opprof.etl.exports.reports import CLUSTER_TRACE, REPORTS
from opprof.etl.exports.sqlite_reports import SQLITE_REPORTS
from opprof.etl.writer.record_kinds import payload_fields, record_layouts
from tests.surface import issue_codes

RECORD = Path(__file__).with_name("promises.txt")
EVERY_REPORT = {CLUSTER_TRACE, MSPROF_OUTPUT, *(each.name for each in (*REPORTS, *SQLITE_REPORTS))}
PRINTING_JSON = (
    "summary --json",
    "whatif --json",
    "whatif --json --scale host=0.5",
    "diff job job --format json",
)
VOCABULARIES = (
    "block_metrics.metric",
    "captures.kind",
    "coverage.measure",
    "kernel_metrics.metric",
    "samples.series",
    "steps.source",
    "thresholds.name",
)
"""Columns whose values a query names."""


def choices(annotation):
    for inner in typing.get_args(annotation):
        yield from [inner] if isinstance(inner, str) else choices(inner)


def hints_of(command):
    return typing.get_type_hints(inspect.unwrap(command.callback))


def commands():
    top = get_command(application())
    for name, command in {"": top, **top.commands}.items():
        usage = f"opprof {name}".strip()
        yield f"command {usage}"
        hints = hints_of(command)
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for parameter in command.params:
            names = parameter.opts
            if parameter in arguments:
                names = [f"argument {arguments.index(parameter) + 1}"]
            form = "flag" if getattr(parameter, "is_flag", False) else "value"
            need = "required" if parameter.required else f"default {parameter.default}"
            for option in names:
                yield f"command {usage} {option}: {form}, {need}"
                if parameter.multiple or parameter.nargs == -1:
                    yield f"command {usage} {option}: repeats"
                for choice in choices(hints.get(parameter.name)):
                    yield f"command {usage} {option} {choice}"


def parameters(name, function):
    yield f"library {name}()"
    hints = typing.get_type_hints(function.__init__ if inspect.isclass(function) else function)
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}"
        default = getattr(parameter.default, "__name__", repr(parameter.default))
        need = "required" if parameter.default is parameter.empty else f"default {default}"
        yield f"library {name}({parameter.name}): {place}, {need}"
        for choice in choices(hints.get(parameter.name)):
            yield f"library {name}({parameter.name}) {choice}"


def shape(annotation):
    """A type, without the names of classes and aliases, which are free to change."""
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return "str"
    if origin in (typing.Union, types.UnionType):
        return " | ".join(sorted({*map(shape, inner)}))
    if origin:
        return f"{origin.__name__}[{', '.join(shape(each) for each in inner if each is not ...)}]"
    return "object" if dataclasses.is_dataclass(annotation) else annotation.__name__


def attributes(path, annotation):
    """What a caller can read off a result, however deep."""
    for inner in typing.get_args(annotation):
        yield from attributes(path, inner)
    if dataclasses.is_dataclass(annotation):
        for name, inner in typing.get_type_hints(annotation).items():
            yield f"library {path}.{name}: {shape(inner)}"
            yield from (f"library {path}.{name} {choice}" for choice in choices(inner))
            yield from attributes(f"{path}.{name}", inner)
        for name, member in vars(annotation).items():
            if isinstance(member, property):
                yield f"library {path}.{name}"


def library():
    for name in etl.__all__:
        value = getattr(etl, name)
        if inspect.isfunction(value):
            yield from parameters(name, value)
            yield from attributes(f"{name}()", typing.get_type_hints(value)["return"])
        elif issubclass(value, Exception):
            bases = [base.__name__ for base in value.__mro__[1:] if base.__name__ in etl.__all__]
            yield from (f"library {name} is a {base}" for base in [*bases, "Exception"])
            # An error keeps each of its arguments under the same name.
            for field, kind in typing.get_type_hints(value.__init__).items():
                if field != "return":
                    yield f"library {name}.{field}: {shape(kind)}"
        else:
            yield from parameters(name, value)
            for method, function in inspect.getmembers(value, inspect.isfunction):
                if not method.startswith("_"):
                    yield from parameters(f"{name}.{method}", function)


def records():
    """What `CaptureWriter` takes by name."""
    for form in ("compact", "additional"):
        for kind, layout in record_layouts(form).items():
            items = layout.repeated.fields if layout.repeated else ()
            yield from (f"record {form} {kind}.{field.name}" for field in payload_fields(layout))
            yield from (f"record {form} {kind}.items.{field.name}" for field in items)


def views():
    for view in etl.views():
        yield f"view {view.name}: key {', '.join(view.key) or 'none'}"
        for position, column in enumerate(view.columns, 1):
            yield f"view {view.name}.{column.name}: column {position}, {column.type}"


def content(path):
    if path.suffix == ".csv":
        with path.open(newline="", encoding="utf-8") as file:
            yield "columns " + ",".join(next(csv.reader(file)))
    elif path.name.startswith(("communication", "profiler_")) and path.suffix == ".json":
        yield f"a JSON {type(json.loads(path.read_text('utf-8'))).__name__}"
    elif path.suffix == ".json":
        events = json.loads(path.read_text("utf-8"))
        for event in events["traceEvents"] if isinstance(events, dict) else events:
            yield from (f"phase {event['ph']} has {key}" for key in event)
            if event["ph"] == "X":
                yield from (f"spans have the argument {key}" for key in event.get("args", ()))
            if event["name"] == "process_name":
                yield f"process {event['args']['name']}"
    elif path.name.startswith("info.json"):
        yield from (f"key {key}" for key in json.loads(path.read_text("utf-8")))
    else:
        with closing(sqlite3.connect(path)) as database:
            for table, columns in database.execute("""
                SELECT t.name, group_concat(c.name)
                FROM sqlite_master AS t, pragma_table_info(t.name) AS c GROUP BY t.name
            """):
                yield f"table {table} {columns}"


def files(db, output):
    yield from (f"report {name}" for name in EVERY_REPORT)
    for file in etl.export(output, db=db, only=EVERY_REPORT).files:
        path = re.sub(r"\d{14,}", "<stamp>", file.path.relative_to(output).as_posix())
        yield from (f"file {path}: {fact}" for fact in content(file.path))


def keys(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(path, inner)


def printed(db):
    for command in PRINTING_JSON:
        arguments = command.split()
        result = CliRunner().invoke(application(), [*arguments, "--db", str(db)])
        yield from keys(f"json {arguments[0]}", json.loads(result.stdout))


def values(db):
    yield from (f"value findings.rule {row['rule']}" for row in reference_table("advice"))
    yield from (f"value load_issues.code {code}" for code in issue_codes.given())
    with etl.connect(db) as connection:
        for name in VOCABULARIES:
            view, column = name.split(".")
            found = connection.sql(f"SELECT DISTINCT {column} FROM {view}").fetchall()
            yield from (f"value {name} {value}" for (value,) in found)


def outputs():
    """Those of the newest stored database, whose captures have rows for every report."""
    with tempfile.TemporaryDirectory() as name:
        db = stored_database(FORMAT_VERSION, Path(name))
        etl.upgrade(db)
        yield from (*files(db, Path(name) / "out"), *printed(db), *values(db))


def current():
    return {*commands(), *library(), *records(), *views(), *outputs()}


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


if __name__ == "__main__":
    promises = current()
    if broken := recorded() - promises:
        sys.exit("These promises are broken:\n" + "\n".join(sorted(broken)))
    RECORD.write_text("".join(f"{line}\n" for line in sorted(promises)), "utf-8")
