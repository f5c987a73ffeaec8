"""Jobs, a cluster and merging: every route gives the rows of a serial load."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import distributed
import duckdb
import pytest

from fixtures.databases import stored_rows
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.scenarios import everything, one_kernel
from opprof import etl
from opprof.etl.database.limits import Limits

OPTIONS = {"labels": {"lr": "0.1"}, "step_marker": "forward"}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes") / "job"
    write_launches(folder / "OPPROF_1", Launch("Add"))
    everything(pid=1).write(folder / "PROF_1")
    one_kernel(pid=2).write(folder / "PROF_2")
    return folder


@pytest.fixture(scope="module")
def serial_db(job):
    return etl.load(job, db=job.parent / "serial.duckdb", jobs=1, **OPTIONS).db


@pytest.fixture(scope="module")
def serial(serial_db):
    return stored_rows(serial_db)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "profile.duckdb"


def statuses(result):
    return [loaded.status for loaded in result.captures]


def test_jobs_give_the_same_rows_and_skip_what_is_bad_or_there_already(job, serial, db, tmp_path):
    bad = one_kernel(pid=3).write(tmp_path / "PROF_bad")
    for info in bad.rglob("info.json*"):
        info.write_text('{"platform_version": "99", "pid": "3"}')

    with pytest.raises(etl.LoadError, match="PROF_bad") as failed:
        etl.load([bad, job, job], db=db, jobs=2, **OPTIONS)

    assert statuses(failed.value.result) == ["loaded"] * 3 + ["unchanged"] * 3
    assert stored_rows(db) == serial
    assert not list(tmp_path.glob(".*"))


def test_jobs_load_archives_from_a_script_without_a_main_guard(job, tmp_path, db):
    for name in ("OPPROF_1", "PROF_2"):
        shutil.make_archive(tmp_path / name, "zip", job / name)
    script = "from opprof import etl; etl.load(['OPPROF_1.zip', 'PROF_2.zip'], jobs=2); print(1)"
    (tmp_path / "script.py").write_text(script)

    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)

    assert (done.stdout, done.stderr) == (b"1\n", b"")
    paths = [capture.path for capture in etl.info(db).captures]
    assert paths == [str(tmp_path / "OPPROF_1.zip"), str(tmp_path / "PROF_2.zip")]


def test_a_killed_job_costs_no_capture(job, serial, db):
    def kill_jobs(_doing, _share):
        for process in multiprocessing.active_children():
            os.kill(process.pid, signal.SIGKILL)

    result = etl.load(job, db=db, jobs=2, progress=kill_jobs, **OPTIONS)

    assert ["A loading process was killed" in warning for warning in result.warnings] == [True]
    assert stored_rows(db) == serial


def test_a_daemon_process_loads_without_children(job, db):
    arguments = {"paths": [job / "OPPROF_1", job / "OPPROF_1"], "db": db, "jobs": 2}
    daemon = multiprocessing.get_context("spawn").Process(
        target=etl.load, kwargs=arguments, daemon=True
    )
    daemon.start()
    daemon.join()

    assert (daemon.exitcode, len(etl.info(db).captures)) == (0, 1)


def test_jobs_and_the_writer_share_the_memory_limit(job, db):
    limits = Limits.of("2GB", threads=8)

    assert limits.usual_jobs == 4
    assert [Limits.of(size, 8).statements_at_once for size in ("300MB", "1GB", "9GB")] == [1, 2, 4]
    assert (limits.shared(4).memory_bytes, limits.shared(4).threads) == (400 * 10**6, 1)
    with pytest.raises(etl.UsageError, match="at least 400MB"):
        etl.load(job, db=db, jobs=3, memory_limit="300MB")


def test_merging_gives_the_same_rows_and_skips_duplicates(job, serial_db, serial, db):
    before = serial_db.read_bytes()

    assert statuses(etl.load([serial_db, serial_db], db=db)) == ["loaded"] * 3 + ["unchanged"] * 3
    assert statuses(etl.load(job, db=db, **OPTIONS)) == ["unchanged"] * 3
    assert stored_rows(db) == serial
    assert serial_db.read_bytes() == before


def test_merging_takes_a_run_labels_and_steps_as_a_load_does(job, tmp_path, db):
    options = {"run": "all", "step_marker": "forward"}
    host = etl.load(job / "PROF_1", db=tmp_path / "host.duckdb", labels={"a": "1"}).db
    direct = tmp_path / "direct.duckdb"
    etl.load(job / "PROF_1", db=direct, labels={"a": "1", "b": "2"}, **options)

    etl.load(host, db=db, labels={"b": "2"}, **options)

    assert stored_rows(db) == stored_rows(direct)
    with pytest.raises(etl.LoadError, match=r"other options.*--replace"):
        etl.load(host, db=db)
    assert statuses(etl.load(host, db=db, replace=True)) == ["replaced"]
    assert stored_rows(db) == stored_rows(host)


def test_another_versions_database_is_merged_from_its_records_and_left_as_it_was(one_kernel_db, db):
    older = one_kernel_db
    expected = stored_rows(older)
    with duckdb.connect(older) as connection:
        connection.execute("""
            DELETE FROM opprof_core.tasks;
            UPDATE opprof_raw.views SET digest = 'older' WHERE view_name = 'tasks';
            UPDATE opprof_raw.format SET catalogue_digest = 'older'
        """)
    before = older.read_bytes()

    etl.load(older, db=db)

    assert stored_rows(db) == expected
    assert older.read_bytes() == before


def with_a_bad_block(db, copy):
    """It is in a table's rows, so the file still opens."""
    with etl.connect(db) as connection:
        query = "SELECT max(block_id) FROM pragma_storage_info('opprof_raw.files')"
        ((block,),) = connection.sql(query).fetchall()
    content = bytearray(db.read_bytes())
    content[3 * 4096 + block * 2**16 + 100] ^= 0xFF
    copy.write_bytes(content)


def test_a_database_that_cannot_be_merged_stops_no_other(serial_db, tmp_path, db):
    names = ("foreign", "newer", "cut", "corrupt")
    foreign, newer, cut, corrupt = (tmp_path / f"{name}.duckdb" for name in names)
    with_a_bad_block(serial_db, corrupt)
    shutil.copy(serial_db, newer)
    cut.write_bytes(serial_db.read_bytes()[:1_000_000])
    with duckdb.connect(foreign), duckdb.connect(newer) as connection:
        connection.execute("UPDATE opprof_raw.format SET format_version = 99")

    with pytest.raises(etl.LoadError) as failed:
        etl.load([foreign, newer, cut, corrupt, serial_db], db=db)

    causes = ["foreign.duckdb is not an opprof database", "newer.duckdb has format 99", str(cut)]
    causes += [str(corrupt)]
    assert all(cause in text for cause, text in zip(causes, failed.value.failures, strict=True))
    assert "--db" not in str(failed.value)
    assert statuses(failed.value.result) == ["loaded"] * 3
    with pytest.raises(etl.UsageError, match="into itself"):
        etl.load(db, db=db)


@pytest.fixture(scope="module")
def cluster():
    """A scheduler in this process, to which tests add workers."""
    options = {"n_workers": 0, "processes": False, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", protocol="tcp", **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def workers(cluster, count, *options):
    command = [Path(sys.executable).with_name("dask"), "worker", cluster.scheduler.address]
    command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard", *options]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(count)]
    try:
        cluster.wait_for_workers(count)
        yield processes
    finally:
        cluster.retire_workers(list(cluster.nthreads()))
        for process in processes:
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(job, serial, db, cluster):
    def kill_a_busy_worker(_doing, _share):
        while not killed:
            if busy := [worker for worker, tasks in cluster.processing().items() if tasks]:
                killed.append(pids[busy[0]])
                os.kill(killed[0], signal.SIGKILL)

    with workers(cluster, 2):
        pids, killed, address = cluster.run(os.getpid), [], cluster.scheduler.address
        etl.load(job, db=db, scheduler=address, progress=kill_a_busy_worker, **OPTIONS)

    assert killed
    assert stored_rows(db) == serial


def test_a_worker_with_another_opprof_is_refused(job, db, cluster):
    older = "from opprof.etl import cache; cache.code_digest = lambda: 'older'"

    with (
        workers(cluster, 1, f"--preload={older}"),
        pytest.raises(etl.CaptureError, match=r"another version of opprof.*127\.0\.0\.1"),
    ):
        etl.load(job, db=db, scheduler=cluster.scheduler.address)

    assert not db.exists()


def test_without_dask_the_option_says_how_to_get_it(job, db, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)

    with pytest.raises(etl.UsageError, match=r"pip install 'opprof\[cluster\]'"):
        etl.load(job, db=db, scheduler="tcp://127.0.0.1:1")
