"""What must hold for every template."""

import json
import os
import re
import shutil
import subprocess

import duckdb
import pytest

from fixtures import kineto, read_views
from fixtures.charts import device_blocks, device_listings, write_charts
from fixtures.faults import experts
from fixtures.launches import every_launch
from fixtures.operator_reports import write_reports
from fixtures.operator_writer import write_launches
from fixtures.pytorch import training_with_resources
from fixtures.sampled_capture import sampled
from fixtures.scenarios import everything, on_a_950, one_kernel
from fixtures.simulator import load_then_add
from opprof import etl
from opprof.etl.analysis.narrowing import SharedComparisons
from opprof.etl.database.blank import blank_database
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.scopes import Captures
from opprof.etl.engine.templates import qualified
from tests import render

pytestmark = pytest.mark.replays

CATALOGUE = default_catalogue()
INSTALLED = [*CATALOGUE.tables, *CATALOGUE.views]
TEMPLATES = [
    t for name in ("sources", "core", "derived", "rules", "v1") for t in CATALOGUE.layer(name)
]
EVALUATED = set()
PORTABLE_TYPES = {"BIGINT", "INTEGER", "DOUBLE", "VARCHAR", "BOOLEAN", "TIMESTAMP"}


def each(templates):
    return pytest.mark.parametrize("template", templates, ids=lambda template: template.name)


def attached(folder, *pids):
    """Under another name, from a database that has decoys of the same names."""
    db = folder / f"{len(pids)}.duckdb"
    paths = [one_kernel(pid=9).write(folder / "PROF_SPARSE")] if len(pids) > 1 else []
    if not (moe := folder / "PROF_EXPERTS").exists():
        experts().write(moe)
    for pid in pids:
        operator = write_launches(folder / f"OPPROF_{pid}", *every_launch(seed=pid))
        if not (pytorch := folder / f"{pid}_ascend_pt").exists():
            training_with_resources(100 * pid).write(pytorch)
        paths += [everything(pid).write(folder / f"PROF_{pid}"), operator, pytorch]
        paths += [sampled(20 + pid).write(folder / f"PROF_SAMPLED_{pid}")]
        paths += [on_a_950(10 + pid).write(folder / f"PROF_950_{pid}")]
        paths += [write_reports(folder / f"reports_{pid}", pid)]
        paths += [load_then_add(pid).write(folder / f"simulated_{pid}", "logs", "csv", "charts")]
        paths += [write_charts(folder / f"charts_{pid}", device_listings(), *device_blocks(pid))]
        paths.append(kineto.training(pid - 1).write(folder / f"gpu_{pid}.json"))
    etl.load([*paths, moe], db=db)
    connection = duckdb.connect(config={"threads": 1})
    connection.execute(f"ATTACH '{db}' AS \"some name\" (READ_ONLY)")
    for template in INSTALLED:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {template.relation} (decoy INTEGER)")
    return connection


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("catalogue")


@pytest.fixture(scope="module")
def alone(folder):
    return attached(folder, 1)


@pytest.fixture(scope="module")
def together(folder):
    return attached(folder, 2, 1)


@pytest.fixture(scope="module")
def empty(folder):
    return duckdb.connect(shutil.copyfile(blank_database(), folder / "empty.duckdb"))


def rows(connection, template):
    """Each view is evaluated once."""
    view = f'"some name".{qualified(template.name)}'
    if (connection, view) not in EVALUATED:
        connection.execute(f'CREATE TEMP TABLE "{template.name}" AS FROM {view}')
        EVALUATED.add((connection, view))
    return connection.sql(f'FROM temp.main."{template.name}"')


def test_every_template_is_described():
    headers = [CATALOGUE.header(name) for name in CATALOGUE.names]

    assert [t.name for t in headers if not t.description.endswith(".")] == []
    # What fills a core table has that table's grain.
    tables = [t for t in headers if not t.into and t.layer != "commands"]
    assert [t.name for t in tables if not t.grain.startswith("one row")] == []
    assert {t.storage for t in headers} == {"view", "stored", "temporary"}
    assert {t.scope for t in headers} == {"capture", "run"}
    # A header line that is misspelt would be taken for a part of the description.
    assert [t.name for t in headers if re.search(r"(^|\. )\w+: [\w., ]+$", t.description)] == []


def test_what_names_a_row_of_a_reference_table_finds_one(together):
    def column(table, name):
        return {row[name] for row in reference_table(table)}

    series = together.sql('SELECT DISTINCT series FROM "some name".opprof_core.samples').fetchall()
    required = {name for rule in CATALOGUE.headers("rules") for name in rule.requires}

    assert {name for (name,) in series} <= column("series", "series")
    assert column("series", "process") - {""} <= column("trace_processes", "process")
    assert required <= column("lacks", "lack")
    assert column("special_advice", "topic") <= column("lacks", "lack") | column("advice", "rule")


@each(INSTALLED)
def test_it_runs_on_an_empty_database(template, empty):
    rows = empty.execute(f"FROM {qualified(template.name)}").fetchall()

    assert bool(rows) == (template.name == "v1.answers.thresholds")


@each([template for template in INSTALLED if template.key])
def test_its_key_is_unique(template, together):
    key = ", ".join(template.key)

    assert (
        rows(together, template).aggregate(f"{key}, count(*) AS n", key).filter("n > 1").fetchall()
        == []
    )


@pytest.fixture(
    params=[
        *("PROF_1", "PROF_SPARSE", "PROF_SAMPLED_1"),
        *("OPPROF_1", "reports_1", "simulated_1", "1_ascend_pt"),
    ]
)
def capture(request, together):
    """A connection, and the scope of one capture in it."""
    connection = together.cursor().execute('USE "some name"')
    query = f"SELECT capture_id, sources FROM opprof_core.captures WHERE name = '{request.param}'"
    capture_id, sources = connection.sql(query).fetchall()[0]
    return connection, Captures([capture_id], sources)


def own(templates, scope):
    return [t for t in templates if not (t.source and scope.lacks(t.source))]


def test_the_keys_of_the_steps_of_a_load_are_unique(capture):
    evaluator = Evaluator(*capture)

    assert_unique(evaluator, [t for t in own(TEMPLATES, capture[1]) if t.scope == "capture"])


def test_the_keys_of_what_only_findings_reads_are_unique(together):
    connection = together.cursor().execute('USE "some name"')
    evaluator = Evaluator(connection, SharedComparisons(connection))

    assert_unique(evaluator, [t for t in TEMPLATES if t.scope == "run"])


def assert_unique(evaluator, templates):
    for template in templates:
        if template not in INSTALLED and template.key:
            found = evaluator.rows(template.name)
            keys = [tuple(row[column] for column in template.key) for row in found]
            assert len(keys) == len(set(keys)), template.name


def test_a_template_that_is_skipped_would_have_had_no_rows(capture):
    connection, scope = capture
    skipping = Evaluator(connection.cursor().execute('USE "some name"'), scope)
    thorough = Evaluator(connection, scope, skips=False)

    skipped = [t for t in own(TEMPLATES, scope) if t.needs and skipping.is_skipped(t.name)]

    assert skipped
    assert [t.name for t in skipped if connection.execute(thorough.sql(t)).fetchall()] == []


@pytest.mark.parametrize(
    "name", ["sql/sources/msprof/matching/matches.sql", "export.vendor.msprof.op_summary"]
)
def test_the_printed_sql_of_a_template_runs_by_itself(name, one_kernel_db, capsys):
    render.main([name, "--db", str(one_kernel_db)])

    with duckdb.connect(one_kernel_db, read_only=True) as connection:
        assert len(connection.sql(capsys.readouterr().out).fetchall()) == 1


@each([t for t in INSTALLED if t.scope == "capture"])
def test_more_captures_change_no_row_of_the_first_ones(template, alone, together):
    (first,) = alone.sql('SELECT list(capture_id) FROM "some name".captures').fetchall()[0]

    expected = rows(alone, template).order("ALL").fetchall()

    assert (
        rows(together, template).filter(f"capture_id IN {first}").order("ALL").fetchall()
        == expected
    )


@each([t for t in CATALOGUE.layer("v1") if t.relation != "labels"])
def test_a_public_view_has_rows_under_attach_and_so_has_its_alias(template, alone):
    expected = rows(alone, template).order("ALL").fetchall()

    assert expected
    assert (
        alone.execute(f'FROM "some name".{template.relation} ORDER BY ALL').fetchall() == expected
    )


@each(CATALOGUE.layer("v1"))
def test_a_public_view_has_portable_types_and_a_comment_on_everything(template, alone):
    where = "WHERE database_name = 'some name' AND schema_name IN ('main', 'opprof_v1')"
    columns = alone.sql(
        f"SELECT data_type, comment FROM duckdb_columns() {where} "
        f"AND table_name = '{template.relation}'"
    ).fetchall()
    views = alone.sql(
        f"SELECT comment FROM duckdb_views() {where} AND view_name = '{template.relation}'"
    )

    assert {data_type for data_type, _ in columns} <= PORTABLE_TYPES
    assert all(comment.endswith(".") for _, comment in columns)
    assert views.fetchall() == [(template.comment,)] * 2


def test_keys_fit_a_double_and_no_two_kinds_meet(together):
    kinds = {
        "captures": "capture_id",
        "devices": "device_key",
        "tasks": "task_key",
        "api_calls": "api_call_key",
        "launches": "launch_key",
        "torch_ops": "torch_op_key",
        "python_calls": "python_call_key",
        "allocations": "allocation_key",
    }
    keys = [
        key
        for view, column in kinds.items()
        for (key,) in together.sql(f'SELECT {column} FROM "some name".{view}').fetchall()
    ]

    assert len(set(keys)) == len(keys)
    assert max(keys) < 2**53


def test_every_view_has_a_version_and_a_digest(alone):
    recorded = alone.sql("""
        SELECT schema_name || '.' || view_name, version, digest FROM "some name".opprof_raw.views
    """).fetchall()

    assert {(qualified(t.name), t.version, CATALOGUE.digest(t.name)) for t in INSTALLED} <= set(
        recorded
    )


@pytest.fixture(scope="module")
def as_read_here(alone, folder):
    return read_views.read_views(folder / "1.duckdb", "job")


@pytest.mark.skipif("OLDEST_DUCKDB_PYTHON" not in os.environ, reason="set OLDEST_DUCKDB_PYTHON")
@pytest.mark.parametrize("name", [[], ["some name"]], ids=["opened", "attached"])
def test_the_oldest_duckdb_reads_the_same_public_views_without_opprof(as_read_here, folder, name):
    command = [os.environ["OLDEST_DUCKDB_PYTHON"], read_views.__file__, folder / "1.duckdb", *name]

    done = subprocess.run(command, capture_output=True, text=True)

    assert done.stderr == ""
    found = json.loads(done.stdout)
    for template in CATALOGUE.layer("v1"):
        assert found[template.relation] == as_read_here[template.relation], template.name
