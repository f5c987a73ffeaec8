"""Small captures are correlated in one pass, with the rows and the failures of single loads."""

import shutil

import pytest

from fixtures.databases import stored_rows
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches, write_unfinished_range
from fixtures.pytorch import training
from fixtures.scenarios import everything, one_kernel
from opprof import etl

pytestmark = pytest.mark.replays


@pytest.fixture
def db(tmp_path):
    return tmp_path / "profile.duckdb"


def load_watched(paths, db, **options):
    """The result, and each thing that was done after decoding."""
    done = {}
    result = etl.load(paths, db=db, progress=lambda doing, _: done.setdefault(doing), **options)
    return result, [doing for doing in done if not doing.startswith("Decoding")]


def outcomes(result):
    return [(loaded.capture.name, loaded.status) for loaded in result.captures]


def test_a_batch_stores_the_rows_of_single_loads(tmp_path, db):
    job = tmp_path / "job"
    for pid, name in ((1, "Add"), (2, "Mul")):
        everything(pid=pid).write(job / f"PROF_{pid}")
        training(pid=10 + pid).write(job / f"{pid}_ascend_pt")
        write_launches(job / f"OPPROF_{pid}", *[Launch(name)] * pid)
    one_kernel(pid=3).write(job / "PROF_3")

    batch, passes = load_watched(job, db)
    singles, single_passes = load_watched(job, tmp_path / "singles.duckdb", jobs=1)

    assert (passes, len(single_passes)) == (["Correlating 7 captures"], 7)
    assert batch.captures == singles.captures
    assert stored_rows(db) == stored_rows(singles.db)


def test_ranges_with_the_same_file_numbers_are_cut_apart(tmp_path, db):
    job = tmp_path / "job"
    for number, names in enumerate((["Add", "Mul"], ["Sub", "Div", "Exp"])):
        launches = (Launch(name, start_ns=n * 10**9) for n, name in enumerate(names, 1))
        write_unfinished_range(job / f"OPPROF_{number}", *launches)

    _, passes = load_watched(job, db)
    singles, _ = load_watched(job, tmp_path / "singles.duckdb", jobs=1)

    assert passes == ["Correlating 2 captures"]
    assert stored_rows(db) == stored_rows(singles.db)


def test_a_large_capture_goes_alone(tmp_path, db):
    paths = [one_kernel(pid=pid).write(tmp_path / f"PROF_{pid}") for pid in (1, 2, 3)]
    (paths[2] / "padding").write_bytes(bytes(5 * 10**6))

    _, passes = load_watched(paths, db)

    assert passes == ["Correlating 2 captures", "Correlating PROF_3"]


@pytest.mark.parametrize("fault", ["not valid JSON", "Leave out --strict"])
def test_a_bad_capture_in_the_middle_costs_only_itself(tmp_path, db, fault):
    scenarios = [one_kernel(pid=pid) for pid in (1, 2, 3)]
    scenarios[1].device.run(scenarios[1].task(), 5000, None)
    paths = [each.write(tmp_path / f"PROF_{n}") for n, each in enumerate(scenarios, 1)]
    if "JSON" in fault:
        (paths[1] / "host/info.json").write_text("{")

    with pytest.raises(etl.LoadError, match=f"PROF_2.*{fault}") as failed:
        etl.load(paths, db=db, strict=True)

    assert len(failed.value.failures) == 1
    assert outcomes(failed.value.result) == [("PROF_1", "loaded"), ("PROF_3", "loaded")]
    stored = stored_rows(db)
    assert [row[1] for row in sorted(stored["opprof_raw.captures"], key=lambda r: r[1])] == [1, 2]
    assert len({row[0] for row in stored["opprof_raw.stars_soc"]}) == 2


def test_a_batch_may_hold_copies_of_its_own_captures_and_of_loaded_ones(tmp_path, db):
    first, second = (one_kernel(pid=pid).write(tmp_path / f"PROF_{pid}") for pid in (1, 2))
    copy = shutil.copytree(first, tmp_path / "copy")

    new = etl.load([first, copy], db=db)
    mixed, passes = load_watched([second, first], db, replace=True)
    twice = etl.load([first, copy], db=db, replace=True)

    assert outcomes(new) == [("PROF_1", "loaded"), ("PROF_1", "unchanged")]
    assert outcomes(mixed) == [("PROF_2", "loaded"), ("PROF_1", "replaced")]
    assert passes == ["Correlating 2 captures"]
    assert outcomes(twice) == [("PROF_1", "replaced"), ("copy", "replaced")]
    assert [(c.name, c.kernel_count) for c in etl.info(db).captures] == [("copy", 1), ("PROF_2", 1)]
