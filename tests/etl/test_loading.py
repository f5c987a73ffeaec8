"""Finding captures, their identity, and what a failure leaves behind."""

import json
import shutil
from contextlib import suppress

import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.sources.msprof import capture as system_capture


@pytest.fixture
def db(tmp_path):
    return tmp_path / "profile.duckdb"


@pytest.fixture
def capture(tmp_path):
    return one_kernel().write(tmp_path / "job" / "PROF_1")


def rows(db, query):
    with etl.connect(db) as connection:
        return connection.sql(query).fetchall()


def statuses(result):
    return [loaded.status for loaded in result.captures]


def set_key(path, key, value):
    path.write_text(json.dumps({**json.loads(path.read_text()), key: value}))


def test_a_folder_above_captures_names_their_run(tmp_path, db):
    one_kernel(pid=1, rank=0).write(tmp_path / "sweep/lr 0.1/PROF_1")
    one_kernel(pid=2, rank=1).write(tmp_path / "sweep/lr 0.2/renamed")

    etl.load(tmp_path / "sweep", db=db, labels={"commit": "a'b"})

    assert rows(db, "SELECT name, run, relative_path, rank FROM captures ORDER BY rank") == [
        ("PROF_1", "sweep", "lr 0.1/PROF_1", 0),
        ("renamed", "sweep", "lr 0.2/renamed", 1),
    ]
    assert rows(db, "SELECT run, capture_count, rank_count FROM runs") == [("sweep", 2, 2)]
    assert rows(db, "SELECT key, value FROM labels") == [("commit", "a'b")] * 2


def test_default_run_names_that_split_a_job_are_warned_of(tmp_path, db):
    for rank in (0, 1):
        one_kernel(pid=1 + rank, rank=rank).write(tmp_path / f"node{rank}/PROF")

    (split,) = etl.load([tmp_path / "node0", tmp_path / "node1"], db=db).warnings

    assert "separate runs, such as node0 and node1" in split and "--run" in split


def test_a_renamed_copy_is_the_same_capture(tmp_path, capture, db):
    first = etl.load(capture, db=db)
    again = etl.load(shutil.copytree(capture, tmp_path / "other name"), db=db)

    assert statuses(again) == ["unchanged"]
    assert again.captures[0].capture == first.captures[0].capture
    assert first.captures[0].capture.capture_id < 2**53
    assert rows(db, "SELECT count(*) FROM kernels") == [(1,)]


def test_other_options_need_replace(capture, one_kernel_db):
    with pytest.raises(etl.CaptureError, match=r"other options.*--replace"):
        etl.load(capture, db=one_kernel_db, run="tuned")

    assert statuses(etl.load(capture, db=one_kernel_db, run="PROF_1")) == ["unchanged"]
    assert statuses(etl.load(capture, db=one_kernel_db, run="tuned", replace=True)) == ["replaced"]
    assert rows(one_kernel_db, "SELECT run, (SELECT count(*) FROM kernels) FROM captures") == [
        ("tuned", 1)
    ]


def test_one_changed_byte_needs_replace(capture, one_kernel_db):
    names = capture / "host/data/unaging.additional.hash_dic.slice_0"
    names.write_text(names.read_text().replace("Add", "Sub"))

    with pytest.raises(etl.CaptureError, match=r"other files.*--replace"):
        etl.load(capture, db=one_kernel_db)


def test_a_fuller_copy_replaces_one_that_had_no_host_folder(tmp_path, capture, db):
    set_key(capture / "host/start_info", "collectionTimeBegin", "1799999999999999")
    shutil.copytree(capture / "device_0", tmp_path / "part/device_0")

    partial = etl.load(tmp_path / "part", db=db).captures[0].capture
    with pytest.raises(etl.CaptureError, match="--replace"):
        etl.load(capture, db=db)
    etl.load(capture, db=db, replace=True)

    assert [(issue.severity, issue.code) for issue in partial.issues] == [
        ("data_loss", "host_missing"),
        ("data_loss", "launches_missing"),
    ]
    assert rows(db, "SELECT name FROM tasks") == [("Add",)]


@pytest.mark.parametrize("is_first", [False, True])
def test_a_partial_copy_never_replaces_a_whole_one(capture, db, is_first):
    partial = shutil.copytree(capture, capture.with_name("A copy" if is_first else "PROF_1 (1)"))
    (log,) = partial.glob("device_0/data/stars*slice_0")
    log.write_bytes(bytes(log.stat().st_size))

    with suppress(etl.LoadError):
        etl.load(capture.parent, db=db, replace=True)

    assert rows(db, "SELECT name, kernel_count FROM captures") == [("PROF_1", 1)]
    with pytest.raises(etl.LoadError, match=r"is missing records .*\(stars_soc\).*opprof remove"):
        etl.load(partial, db=db, replace=True)
    log.unlink()
    with pytest.raises(
        etl.LoadError, match=r"is a smaller copy of .*PROF_1, which is already loaded"
    ):
        etl.load(partial, db=db)


def test_many_small_loads_take_little_more_room_than_one(tmp_path, one_kernel_db):
    sizes = []

    for pid in range(4):
        etl.load(one_kernel(pid=pid + 1).write(tmp_path / f"PROF_{pid}"), db=one_kernel_db)
        sizes.append(one_kernel_db.stat().st_size)

    assert sizes[-1] - sizes[0] < 1_000_000


def test_captures_whose_keys_would_meet_are_kept_apart(tmp_path, capture, db, monkeypatch):
    ids = iter([1000, 1000, 1001, 1001])
    monkeypatch.setattr(system_capture, "fingerprint", lambda *_: next(ids))
    etl.load(capture, db=db)

    with pytest.raises(etl.CaptureError, match="another database"):
        etl.load(one_kernel(pid=2).write(tmp_path / "PROF_2"), db=db)


def test_strict_stores_nothing_of_a_capture_that_lost_data(tmp_path, capture, db):
    etl.load(capture, db=db, strict=True)
    damaged = one_kernel(pid=2)
    damaged.device.run(damaged.task(), 5000, None)

    with pytest.raises(etl.CaptureError, match=r"no matching record.*--strict"):
        etl.load(damaged.write(tmp_path / "damaged"), db=db, strict=True)

    assert rows(db, "SELECT count(DISTINCT capture_id) FROM opprof_raw.stars_soc") == [(1,)]


def test_an_interrupted_replace_keeps_the_earlier_load(capture, db):
    def interrupt(doing, share):
        if share > 0.8:
            raise KeyboardInterrupt

    etl.load(capture, db=db, run="first")
    with pytest.raises(KeyboardInterrupt):
        etl.load(capture, db=db, run="second", replace=True, progress=interrupt)

    assert rows(
        db,
        "SELECT run, kernels.name FROM kernels JOIN captures USING (capture_id)",
    ) == [("first", "Add")]


def test_a_damaged_end_and_an_empty_folder_cost_only_themselves(capture, load):
    (capture / "host/end_info").write_text('{"collectionTi')
    (capture / "device_1/data").mkdir(parents=True)

    profile = load(capture)

    assert profile.rows("SELECT end_ns, kernel_count FROM captures") == [(None, 1)]
    assert profile.issues == [
        ("data_loss", "folder_empty", None),
        ("warning", "end_unreadable", None),
    ]


def test_a_bad_capture_does_not_stop_the_next(tmp_path, capture, db):
    (one_kernel(pid=2).write(tmp_path / "job/PROF_0") / "host/info.json").write_text("{")

    with pytest.raises(etl.LoadError, match="not valid JSON") as failure:
        etl.load(tmp_path / "job", db=db)

    assert statuses(failure.value.result) == ["loaded"]
    assert rows(db, "SELECT name FROM captures") == [("PROF_1",)]


@pytest.mark.parametrize(
    ("file", "key", "value", "message"),
    [
        ("host/info.json", "platform_version", "99", r"unknown chip \(platform_version 99\)"),
        ("host/info.json", "platform_version", "0", "the 310 chip"),
        ("host/start_info", "collectionTimeBegin", "", "no usable collectionTimeBegin"),
        ("host/info.json", "CPU", [{"Frequency": "fast"}], "no usable Frequency"),
        (
            "device_0/info.json.0",
            "DeviceInfo",
            [{"hwts_frequency": "0"}],
            "no usable hwts_frequency",
        ),
    ],
)
def test_unusable_metadata_is_named_and_leaves_no_database(capture, db, file, key, value, message):
    set_key(capture / file, key, value)

    with pytest.raises(etl.CaptureError, match=message):
        etl.load(capture, db=db)

    assert not db.exists()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere", "does not exist"),
        ("empty", "contains no capture"),
        ("hosts", r"give .*hosts/\*\.duckdb"),
        ("reports/op_summary_1.csv", "is empty"),
        ("job/PROF_1/device_0", "only part of a capture"),
    ],
)
def test_a_path_without_a_capture_says_what_it_is(tmp_path, capture, db, path, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "hosts").mkdir()
    (tmp_path / "hosts/host0.duckdb").touch()
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/op_summary_1.csv").touch()

    with pytest.raises(etl.CaptureError, match=message):
        etl.load(tmp_path / path, db=db)

    assert not db.exists()


def test_links_odd_names_and_read_only_files_load(tmp_path):
    real = one_kernel().write(tmp_path / "store")
    linked = tmp_path / 'it\'s "我的" run [1]' / "PROF *"
    for path in real.rglob("*"):
        if path.is_file():
            link = linked / path.relative_to(real)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
            path.chmod(0o444)
    (linked.parent / "loop").symlink_to(linked.parent)
    before = sorted(linked.rglob("*"))
    db = tmp_path / "my '数据' run?.duckdb"

    etl.load(linked.parent, db=db)
    exported = etl.export(tmp_path / "o'ut 输出", db=db, only="task_time")

    assert rows(db, "SELECT run, kernel_count FROM captures") == [(linked.parent.name, 1)]
    assert exported.files[0].path.parent == tmp_path / "o'ut 输出" / "PROF _"
    assert sorted(linked.rglob("*")) == before


def test_the_library_prints_nothing_and_reports_progress_in_order(capture, db, capfd):
    shares = []

    etl.load(capture, db=db, progress=lambda doing, share: shares.append(share))
    etl.export(db.parent / "out", db=db)

    assert capfd.readouterr() == ("", "")
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
