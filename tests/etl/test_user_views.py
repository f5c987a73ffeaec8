"""`--views DIR`."""

import shutil

import duckdb
import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.database.connection import STORAGE_FORMAT
from tests.profiles import Profile

SLOW = """\
-- Kernels that take long.
-- Grain: one row per kernel.
-- Key: task_key.
{% import 'macros/units.sql' as units %}
SELECT
  task_key,
  -- The op's name.
  name,
  -- How long it ran.
  {{ units.micros('duration_ns') }} AS duration_us
FROM {{ ref('v1.kernels') }}
WHERE duration_ns > 100
"""
TEAM = {
    "macros/units.sql": "{% macro micros(ns) %}{{ ns }} / 1000{% endmacro %}",
    "ops/slow.sql": SLOW,
    "a_total.sql": "SELECT sum(duration_us) AS total_us FROM {{ ref('slow') }}",
    # As Notepad saves what was typed in a SQL editor.
    "Typed.SQL": (
        "\ufeff\r\n--Jürgen's names\r\nselect distinct name -- 名字\r\n"
        "\t-- Twice.\r\n\t, 2 * duration_ns as twice\r\nfrom {{ ref('kernels') }};\r\n-- end"
    ),
    ".ipynb_checkpoints/slow-checkpoint.sql": "not SQL",
    "README.md": "not SQL",
}


def folder_of(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def alter(db, statements):
    with duckdb.connect(db, config=STORAGE_FORMAT) as connection:
        connection.execute(statements)


def age(db):
    """As if another version of opprof had written it."""
    alter(db, "UPDATE opprof_raw.format SET catalogue_digest = 'other'")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The folder of templates is gone."""
    folder = tmp_path_factory.mktemp("user_views")
    scenario, views = one_kernel(), folder_of(folder / "views", TEAM)
    scenario.kernel("Quick", 2000, 50)
    assert (
        etl.load(scenario.write(folder / "PROF"), db=folder / "p.duckdb", views=views).warnings
        == []
    )
    shutil.rmtree(views)
    return Profile(folder / "p.duckdb")


@pytest.fixture
def profile(shared, tmp_path):
    return Profile(shutil.copyfile(shared.db, tmp_path / "p.duckdb"))


def test_they_read_each_other_under_any_name_and_have_their_comments(shared):
    connection = duckdb.connect()
    connection.execute(f"ATTACH '{shared.db}' AS other (READ_ONLY); CREATE TABLE kernels (n INT)")
    comments = """
        SELECT comment FROM duckdb_views() WHERE view_name = $1 AND schema_name = $2
        UNION ALL
        SELECT comment FROM duckdb_columns() WHERE table_name = $1 AND schema_name = $2
    """

    assert connection.sql("FROM other.a_total").fetchall() == [(0.5,)]
    assert connection.sql("FROM other.typed ORDER BY 1").fetchall() == [
        ("Add", 1000),
        ("Quick", 100),
    ]
    for schema in ("main", "opprof_user"):
        assert connection.execute(comments, ["slow", schema]).fetchall() == [
            ("Kernels that take long. Grain: one row per kernel. Key: task_key.",),
            *((None,), ("The op's name.",), ("How long it ran.",)),
        ]
    (typed,) = etl.views("Typed", db=shared.db)
    assert [typed.description, *(column.description for column in typed.columns)] == [
        *("Jürgen's names", "名字", "Twice."),
    ]


def test_they_survive_a_load_and_a_removal(profile, tmp_path):
    assert etl.load(one_kernel(pid=2).write(tmp_path / "second"), db=profile.db).warnings == []
    assert profile.file("a_total").read_text() == "total_us\n1.0\n"
    etl.remove("second", db=profile.db)
    assert profile.column("FROM a_total") == [0.5]
    assert etl.views("slow", db=profile.db)[0].columns[1].description == "The op's name."


def test_a_folder_replaces_them_all_and_may_take_a_built_in_name(profile, tmp_path):
    files = {
        "kernels.sql": "SELECT sum(duration_ns) AS total FROM {{ ref('v1.kernels') }}",
        "op_summary.sql": "SELECT total::BIGINT + 1 AS n FROM {{ ref('kernels') }}",
    }
    views = folder_of(tmp_path / "views", files)

    rounded, dropped, taken = etl.upgrade(profile.db, views=views).warnings

    assert "total is a HUGEINT" in rounded
    assert "Typed, a_total, slow" in dropped
    assert "opprof_v1.kernels" in taken
    assert profile.rows("FROM kernels, op_summary") == [(550, 551)]
    assert profile.rows("FROM duckdb_views() WHERE view_name = 'slow'") == []
    exported = etl.export(tmp_path / "out", db=profile.db, only="kernels,v1.kernels,op_summary")
    assert [(file.path.name, file.row_count) for file in exported.files] == [
        ("op_summary_20270115080000.csv", 2),
        *(("kernels.csv", 1), ("v1.kernels.csv", 2), ("op_summary.csv", 1)),
    ]
    assert not etl.upgrade(profile.db, views=views).was_upgraded

    etl.upgrade(profile.db, views=folder_of(tmp_path / "none", {}))

    assert profile.column("SELECT name FROM kernels ORDER BY 1") == ["Add", "Quick"]


LOOP = "SELECT\n{% for n in range(3) %}\n  {{ n }} AS n{{ n }},\n{% endfor %}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT 1\n{% if %}", r"bad.sql:2: Expected an expression"),
        ("SELECT\n\n{{ nothing }}", r"bad.sql:3: 'nothing' is undefined"),
        ("SELECT 1\nFROM {{ ref('kernel') }}", r"bad.sql:2: There is no view .* Try kernels"),
        ("FROM {{ ref('core.tasks') }}", r"bad.sql:1: 'core.tasks' is internal"),
        ("FROM {{ ref('bad') }}", r"bad.sql: .* circular dependency: bad -> bad"),
        (LOOP + "  nmae\nFROM {{ ref('kernels') }}", r"bad.sql:5: .*\"nmae\" not found"),
        (LOOP + "  1 AS one\nFROM {{ ref('kernels') }} WHERE WHERE", r"bad.sql:6: Parser Error"),
        ("-- Plain.\nFROM kernels", r"bad.sql:2: .* Write {{ ref\('kernels'\) }}"),
        ("CREATE VIEW bad AS SELECT 1", r"bad.sql: A template is one SELECT"),
        ("", r"bad.sql: A template is one SELECT"),
        ("-- Key: id.\nSELECT 1 AS n", r"bad.sql: The Key names id"),
        ("FROM read_csv('owners.csv')", r"bad.sql.*: A template can read only views, not files"),
        ("\n{% import 'lost.sql' as lost %}", r"bad.sql:2: Cannot read .*lost.sql"),
        ("SELECT 1\n-- 名字".encode("gbk"), r"bad.sql:2: The file is not UTF-8"),
        ("SELECT {{ ref.__class__.__mro__ }}", r"bad.sql:1: .* unsafe"),
    ],
)
def test_a_bad_template_is_named_with_its_line_and_changes_nothing(shared, tmp_path, text, message):
    with pytest.raises(etl.UsageError, match=message):
        etl.upgrade(shared.db, views=folder_of(tmp_path / "views", {"bad.sql": text}))

    assert shared.column("FROM a_total") == [0.5]


@pytest.mark.parametrize(
    ("names", "message"), [(["my view.sql"], "underscores"), (["a.sql", "b/A.sql"], "same name")]
)
def test_a_name_that_cannot_be_a_views_is_refused(shared, tmp_path, names, message):
    views = folder_of(tmp_path / "views", dict.fromkeys(names, "SELECT 1"))

    with pytest.raises(etl.UsageError, match=message):
        etl.upgrade(shared.db, views=views)


def test_an_upgrade_rebuilds_them_and_runs_no_definition_but_one_select(profile, tmp_path):
    """A definition may come with someone else's file. One that fails stops no upgrade."""
    planted = tmp_path / "planted.csv"
    alter(
        profile.db,
        f"""
        INSERT INTO opprof_raw.user_views VALUES
          (10, 'jinja', $$SELECT '{{{{ 6 * 7 }}}}'$$),
          (11, 'second', $$SELECT 1; COPY (SELECT 1) TO '{planted}'$$),
          (12, '../outside', 'SELECT 1'),
          (13, 'outdated', 'SELECT gone FROM opprof_v1.kernels')
        """,
    )
    age(profile.db)

    warnings = etl.upgrade(profile.db).warnings

    assert [warning.split()[2] for warning in warnings] == ["second", "../outside", "outdated"]
    assert not planted.exists()
    assert profile.rows("FROM jinja, a_total") == [("{{ 6 * 7 }}", 0.5)]
