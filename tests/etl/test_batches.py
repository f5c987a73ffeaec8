"""Small captures are correlated in one pass, with the rows and the failures of single loads."""

import shutil

import pytest

from fixtures.databases import stored_rows
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches, write_unfinished_range
from fixtures.pytorch import training
from fixtures.scenarios import everything, one_kernel
from opprof import etl
from opprof.etl.database.filling import SMALL_BYTES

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

    # Several threads run the steps of a new database side by side.
    batch, passes = load_watched(job, db, threads=3)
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
    (paths[2] / "padding").write_bytes(bytes(SMALL_BYTES))

    _, passes = load_watched(paths, db)

    assert passes == ["Correlating 2 captures", "Correlating PROF_3"]


@pytest.mark.parametrize("fault", ["not valid JSON", "omit --strict"])
def test_a_bad_capture_in_the_middle_costs_only_itself(tmp_path, db, fault):
    scenarios = [one_kernel(pid=pid) for pid in (1, 2, 3)]
    scenarios[1].device.run(scenarios[1].task(), 5000, None)
    paths = [each.write(tmp_path / f"PROF_{n}") for n, each in enumerate(scenarios, 1)]
    if "JSON" in fault:
        (paths[1] / "host/info.json").write_text("{")

    with pytest.raises(etl.LoadError, match=f"PROF_2.*{fault}") as failed:
        etl.load(paths, db=db, strict=True, threads=2)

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


def test_jobs_and_a_merge_take_batches_and_leave_out_only_what_is_bad(tmp_path, db):
    paths = [one_kernel(pid=pid).write(tmp_path / f"PROF_{pid}") for pid in range(1, 17)]
    together = etl.load(paths[1:], db=tmp_path / "together.duckdb").db
    (paths[0] / "host/info.json").write_text("{")
    done = {}

    with pytest.raises(etl.LoadError, match=r"PROF_1\b.*not valid JSON") as failed:
        etl.load(paths, db=db, jobs=2, progress=lambda doing, _: done.setdefault(doing))
    merged, passes = load_watched(db, tmp_path / "merged.duckdb")

    assert len(failed.value.failures) == 1
    # In pairs. The writer has loaded the first pair itself, one at a time.
    assert [doing for doing in done if "Adding" in doing] == [
        f"Adding PROF_{pid}" for pid in range(3, 17, 2)
    ]
    assert passes == ["Adding PROF_2"]
    assert stored_rows(db) == stored_rows(merged.db) == stored_rows(together)


def test_a_new_database_appears_only_when_it_is_whole(tmp_path, db):
    capture = one_kernel().write(tmp_path / "PROF_1")

    def stop(doing, share):
        assert not db.exists()
        if doing.startswith("Correlating") and share > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        etl.load(capture, db=db, progress=stop, threads=2)

    assert list(tmp_path.iterdir()) == [capture]


def test_a_file_that_another_program_makes_meanwhile_is_not_replaced(tmp_path, db):
    capture = one_kernel().write(tmp_path / "PROF_1")

    with pytest.raises(etl.DatabaseError, match="Another program created"):
        etl.load(capture, db=db, progress=lambda *_: db.write_text("mine"))

    assert db.read_text() == "mine"
