"""`load --swap`, while a dashboard has the file open."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from opprof import etl
from opprof.etl.database import swapping
from opprof.etl.files import put_in_place
from tests.profiles import Profile

DASHBOARD = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print(flush=True)
input()
print(connection.sql("SELECT count(*) FROM launches").fetchall()[0][0])
"""


@contextmanager
def dashboard(db, read_only=True):
    command = [sys.executable, "-c", DASHBOARD, db, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            yield lambda: int(process.communicate(b"\n")[0])
        finally:
            process.kill()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swapping")
    first = write_launches(folder / "OPPROF_0", Launch("First"))
    return etl.load(first, db=folder / "profile.duckdb").db


@pytest.fixture
def profile(original, tmp_path):
    (tmp_path / "loaded").mkdir()
    return Profile(shutil.copyfile(original, tmp_path / "loaded/profile.duckdb"))


@pytest.fixture
def second(tmp_path):
    return write_launches(tmp_path / "OPPROF_2", Launch("Second"))


def test_a_reader_keeps_the_old_file_and_the_next_one_gets_the_new(profile, second):
    db = profile.db

    with dashboard(db) as count_launches:
        with pytest.raises(etl.DatabaseError, match="--swap"):
            etl.load(second, db=db)
        etl.load(second, db=db, swap=True)

        assert profile.column("SELECT name FROM launches ORDER BY 1") == ["First", "Second"]
        assert count_launches() == 1
    assert [path.name for path in db.parent.iterdir() if "profile" in path.name] == [db.name]


def test_a_file_that_is_replaced_keeps_its_mode_owner_and_group(profile, second):
    db = profile.db
    owners = (
        (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max(os.getegid(), *os.getgroups(), 0))
    )
    db.chmod(0o640)
    os.chown(db, *owners)

    etl.load(second, db=db, swap=True)
    etl.remove(second.name, db=db)

    assert (db.stat().st_mode & 0o777, db.stat().st_uid, db.stat().st_gid) == (0o640, *owners)


def test_a_holder_that_can_write_is_not_swapped_out(profile, second):
    with (
        dashboard(profile.db, read_only=False),
        pytest.raises(etl.DatabaseError, match="open in another process"),
    ):
        etl.load(second, db=profile.db, swap=True)


def test_nobody_else_writes_during_a_swap_and_an_interrupted_one_changes_nothing(
    profile, second, installed_opprof
):
    db, refusals = profile.db, []
    before = db.read_bytes()

    def meanwhile(_doing, _share):
        for how in ([], ["--swap"]):
            refusals.append(installed_opprof("load", second, "--db", db, *how).stderr)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        etl.load(second, db=db, swap=True, progress=meanwhile)

    assert ["Another load" in refusal for refusal in refusals] == [True, True]
    assert db.read_bytes() == before


def test_a_swap_that_fails_at_the_last_moment_keeps_the_log(profile, second, monkeypatch):
    def refuse(draft, path):
        raise OSError(errno.EBUSY, "Device or resource busy", str(path))

    crash = "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]); db.execute(sys.argv[2])"
    notes = "CREATE TABLE notes AS SELECT 'kept'"
    subprocess.run([sys.executable, "-c", f"{crash}; os._exit(0)", profile.db, notes])
    monkeypatch.setattr(swapping, "put_in_place", refuse)

    with pytest.raises(etl.DatabaseError, match="busy"):
        etl.load(second, db=profile.db, swap=True)

    assert profile.column("FROM notes UNION ALL SELECT name FROM launches") == ["kept", "First"]
    monkeypatch.undo()
    etl.load(second, db=profile.db, swap=True)
    assert profile.rows("SELECT *, (SELECT count(*) FROM launches) FROM notes") == [("kept", 2)]
    assert [path.name for path in profile.db.parent.glob("*profile*")] == [profile.db.name]


def test_a_file_is_replaced_while_it_is_closed_and_no_other_load_can_get_in(
    profile, second, monkeypatch
):
    seen = []

    def watched(draft, path):
        descriptors = [os.path.realpath(link) for link in Path("/dev/fd").iterdir()]
        seen.append({str(draft), str(path)} & set(descriptors))
        with pytest.raises(etl.DatabaseError, match="Another load"):
            etl.load(second, db=path)
        put_in_place(draft, path)

    monkeypatch.setattr(swapping, "put_in_place", watched)

    etl.load(second, db=profile.db, swap=True)
    etl.remove(second.name, db=profile.db)

    assert seen == [set(), set()]


def test_a_read_only_file_is_never_replaced(profile, second, tmp_path):
    exported, page = profile.file("OpBasicInfo"), tmp_path / "report.html"
    for path in (exported, page):
        path.write_text("mine")
    before = {path: path.read_bytes() for path in (profile.db, exported, page)}
    for path in before:
        path.chmod(0o444)

    for change in (
        lambda: etl.load(second, db=profile.db, swap=True),
        lambda: etl.remove("OPPROF_0", db=profile.db),
        lambda: etl.upgrade(profile.db),
        lambda: profile.file("OpBasicInfo"),
        lambda: etl.report(page, db=profile.db),
    ):
        with pytest.raises(etl.OpprofError, match="read-only"):
            change()

    assert {path: path.read_bytes() for path in before} == before
