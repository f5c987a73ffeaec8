"""`export --only VIEW`."""

import csv
import json

import duckdb
import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from tests.profiles import Profile

NAMES = ["=cmd()", "007", 'a,"b"\n算子', "N/A"]


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder, scenario = tmp_path_factory.mktemp("view_files"), one_kernel()
    for n, name in enumerate(NAMES):
        scenario.kernel(name.replace("\n", " "), 2001 + 1000 * n, 100)
    etl.load(scenario.write(folder / "PROF"), db=folder / "p.duckdb", labels={"note": NAMES[2]})
    with duckdb.connect(folder / "p.duckdb") as connection:
        connection.execute("""
            CREATE VIEW opprof_user.odd AS
            SELECT 'inf'::DOUBLE AS "=ratio", 9007199254740993::HUGEINT AS total, -1 AS n
        """)
    return Profile(folder / "p.duckdb")


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_view_is_one_file_beside_the_captures_folders_and_parquet_keeps_it_exactly(profile):
    path = profile.file("kernels", format="parquet")

    assert path == profile.db.parent / "out/kernels.parquet"
    assert duckdb.sql(f"FROM '{path}' ORDER BY ALL").fetchall() == profile.rows(
        "FROM kernels ORDER BY ALL"
    )


def test_text_stays_text_and_times_stay_exact(profile):
    as_csv = csv_rows(profile.file("kernels"))
    as_json = json.loads(profile.file("kernels", format="json").read_text("utf-8"))

    others = {"007", 'a,"b" 算子', "N/A", "Add"}
    assert {row["name"] for row in as_csv} == {"'=cmd()", *others}
    assert {row["name"] for row in as_json} == {"=cmd()", *others}
    assert {row["value"] for row in csv_rows(profile.file("labels"))} == {NAMES[2]}
    assert "1800000000000002001" in {row["start_ns"] for row in as_csv}
    assert 1800000000000002001 in {row["start_ns"] for row in as_json}
    assert {row["step_key"] for row in as_csv} == {""}


def test_a_users_odd_values_give_valid_files(profile):
    total = 2**53 + 1
    parquet = profile.file("odd", format="parquet")

    assert csv_rows(profile.file("odd")) == [{"'=ratio": "inf", "total": str(total), "n": "-1"}]
    assert json.loads(profile.file("odd", format="json").read_text()) == [
        {"=ratio": None, "total": total, "n": -1}
    ]
    assert duckdb.sql(f"SELECT total FROM '{parquet}'").fetchall() == [(total,)]


def test_every_public_view_can_be_named_and_an_empty_one_keeps_its_header(profile, tmp_path):
    names = [view.name for view in etl.views()]

    files = etl.export(tmp_path, db=profile.db, only=names).files

    assert [file.path for file in files] == [tmp_path / f"{name}.csv" for name in names]
    assert (tmp_path / "launches.csv").read_text().startswith("capture_id,")


def test_a_misspelled_name_gets_a_hint(profile, tmp_path):
    with pytest.raises(etl.UsageError, match=r"Did you mean kernels\?$"):
        etl.export(tmp_path, db=profile.db, only="kernel")
