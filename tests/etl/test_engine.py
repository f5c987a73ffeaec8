"""The engine, on a catalogue of a few templates."""

import duckdb
import pytest

from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.engine.catalogue import Catalogue, TemplateError
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.scopes import Captures

TEMPLATES = {
    "core/readings": """\
-- Readings.
CREATE TABLE readings (
  capture_id BIGINT, -- The capture.
  value BIGINT       -- The value.
)""",
    "sources/meter/readings": """\
-- Each file's size.
-- Into: core.readings.
-- Needs: raw.files.
SELECT capture_id, size_bytes AS value FROM {{ ref('raw.files') }}""",
    "sources/gauge/readings": """\
-- A constant.
-- Into: core.readings.
SELECT capture_id, 7 AS value FROM {{ ref('raw.captures') }}""",
    "derived/totals": """\
-- Sums.
-- Storage: stored.
SELECT capture_id, sum(value)::BIGINT AS total FROM {{ ref('core.readings') }} GROUP BY ALL""",
    "derived/doubles": """\
-- Twice the sums.
-- Storage: stored.
SELECT capture_id, total * 2 AS total FROM {{ ref('derived.totals') }}""",
    "derived/failing": """\
-- Fails if it runs.
-- Needs: core.readings.
SELECT capture_id, error('It ran.')::BIGINT AS value FROM {{ ref('raw.captures') }}""",
    "v1/sums/doubles": "-- The answer.\nFROM {{ ref('derived.doubles') }}",
}


@pytest.fixture
def catalogue(tmp_path_factory):
    def with_changes(**changes):
        root = tmp_path_factory.mktemp("sql")
        for name, text in (TEMPLATES | changes).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / f"{name}.sql").write_text(text)
        return Catalogue(root)

    return with_changes


def edited(name, old, new):
    assert old in TEMPLATES[name]
    return {name: TEMPLATES[name].replace(old, new)}


def upgrade(connection, catalogue):
    connection.execute("UPDATE opprof_raw.format SET catalogue_digest = NULL")
    bring_up_to_date(connection, catalogue=catalogue)


@pytest.fixture
def connection(catalogue):
    """Captures 1 and 2 are a meter's, and only 1 has files. Capture 3 is a gauge's."""
    connection = duckdb.connect()
    bring_up_to_date(connection, catalogue=catalogue())
    for capture_id, source in (1, "meter"), (2, "meter"), (3, "gauge"):
        connection.execute(f"""
            INSERT INTO opprof_raw.captures
            VALUES ({capture_id}, {capture_id}, '', '', '', '', '', [], 0, '', '', ['{source}'])
        """)
    connection.execute("""
        INSERT INTO opprof_raw.files (capture_id, file_id, path, stream_offset, size_bytes, crc32)
        SELECT capture_id, 0, '', 0, size_bytes, 0
        FROM (VALUES (1, 10), (1, 20), (3, 1000)) AS file (capture_id, size_bytes);
        UPDATE opprof_raw.views SET digest = ''
    """)
    upgrade(connection, catalogue())
    return connection


def doubles(connection):
    return connection.sql("FROM doubles ORDER BY ALL").fetchall()


def test_only_a_captures_own_source_fills_the_core(connection):
    assert doubles(connection) == [(1, 60), (3, 14)]


def test_an_upgrade_refills_only_what_lies_downstream_of_a_change(connection, catalogue):
    connection.execute("UPDATE opprof_model.derived_totals SET total = 1")

    upgrade(connection, catalogue(**edited("derived/doubles", "* 2", "* 3")))
    kept_upstream = doubles(connection)
    upgrade(connection, catalogue(**edited("sources/gauge/readings", "7", "8")))

    assert kept_upstream == [(1, 3), (3, 3)]
    assert doubles(connection) == [(1, 60), (3, 16)]


def test_an_upgrade_gives_a_view_and_its_alias_a_new_comment_or_column(connection, catalogue):
    def described():
        query = "SELECT comment, column_count FROM duckdb_views() WHERE view_name = 'doubles'"
        return connection.sql(query).fetchall()

    upgrade(connection, catalogue(**edited("v1/sums/doubles", "The answer", "Reworded")))
    reworded = described()
    upgrade(connection, catalogue(**edited("derived/doubles", "AS total", "AS total, 0 AS more")))

    assert reworded == [("Reworded.", 2)] * 2
    assert described() == [("The answer.", 3)] * 2


def test_an_upgrade_restores_a_view_that_was_dropped(connection, catalogue):
    connection.execute("DROP VIEW opprof_v1.doubles")

    upgrade(connection, catalogue())

    assert doubles(connection) == [(1, 60), (3, 14)]


def test_a_comment_changes_no_digest_and_a_property_does(catalogue):
    def digest(*change):
        return catalogue(**edited("sources/meter/readings", *change)).digest("v1.sums.doubles")

    before = catalogue().digest("v1.sums.doubles")

    assert digest("Each file's size.", "How large\n-- a file is.") == before
    assert digest("SELECT", "{# Why. #}\nSELECT") == before
    assert digest("AS value", "AS value -- In bytes.\n") == digest("AS value", "AS value\n")
    assert digest("size_bytes", "len('a -- b')") != digest("size_bytes", "len('a -- c')")
    assert digest("-- Needs: raw.files.\n", "") != before


def test_a_template_is_skipped_where_what_it_needs_is_empty(connection, catalogue):
    def rows(capture_id):
        return Evaluator(connection, Captures([capture_id]), catalogue()).rows("derived.failing")

    assert rows(2) == []
    with pytest.raises(duckdb.Error, match="It ran"):
        rows(1)


@pytest.mark.parametrize("path", ["v1/others/doubles", "derived/Totals"])
def test_two_templates_of_one_name_are_an_error(catalogue, path):
    with pytest.raises(TemplateError, match=f"{path}.sql.*Rename one"):
        catalogue(**{path: "-- Another.\nSELECT 1"})


@pytest.mark.parametrize(
    ("name", "old", "new", "error"),
    [
        ("derived/doubles", "derived.totals", "derived.total", "there is no derived.total"),
        ("derived/doubles", "total *", "totl *", "totl"),
        ("derived/doubles", "ref(", "reff(", "reff"),
        ("v1/sums/doubles", "FROM", "FROM FROM", "syntax error"),
        ("sources/meter/readings", "'raw.files'", "'raw.file'", "file does not exist"),
        ("sources/gauge/readings", "core.readings", "core.reading", "is not declared"),
        ("sources/gauge/readings", "AS value", "AS valve", "valve"),
    ],
)
def test_a_mistake_is_reported_with_its_template(connection, catalogue, name, old, new, error):
    with pytest.raises(TemplateError, match=f"{name.replace('/', '.')}.*{error}"):
        upgrade(connection, catalogue(**edited(name, old, new)))
