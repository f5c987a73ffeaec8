import gzip
import io
import shutil
import stat
import tarfile
import zipfile

import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl import archives


def zip_of(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in members:
            zipped.writestr(name, data)
    return path


def refusal(archive):
    """The message, once it is clear that nothing was left behind."""
    with pytest.raises(etl.CaptureError) as caught:
        etl.load(archive, db=archive.parent / "db/profile.duckdb")
    assert sorted(archive.parent.rglob("*")) == sorted([archive, archive.parent / "db"])
    return str(caught.value)


@pytest.mark.parametrize("format", ["zip", "tar", "gztar"])
def test_an_archive_is_the_same_capture_as_its_folder(tmp_path, load, format):
    root = one_kernel().write(tmp_path / "job/PROF_1")
    archive = shutil.make_archive(tmp_path / "job", format, root.parent)

    profile = load(archive)

    assert profile.rows("SELECT name, duration_ns FROM kernels") == [("Add", 500)]
    assert profile.rows("SELECT name, run FROM captures") == [("PROF_1", "job")]
    assert list(profile.db.parent.iterdir()) == [profile.db]
    assert etl.load(root.parent, db=profile.db).captures[0].status == "unchanged"


@pytest.mark.parametrize("name", ["../out", "a/../../out", "/tmp/out", "..\\out", "C:\\out"])
def test_a_member_that_would_leave_the_folder_is_refused(tmp_path, name):
    assert "would leave the folder" in refusal(zip_of(tmp_path / "a.zip", [(name, "x")]))


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_link_in_a_tar_is_refused(tmp_path, kind):
    member = tarfile.TarInfo("host")
    member.type, member.linkname = kind, "elsewhere"
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(member, io.BytesIO())

    assert "'host' is a link" in refusal(tmp_path / "a.tar")


def test_a_link_in_a_zip_is_refused(tmp_path):
    member = zipfile.ZipInfo("host")
    member.external_attr = stat.S_IFLNK << 16

    assert "'host' is a link" in refusal(zip_of(tmp_path / "a.zip", [(member, "elsewhere")]))


def test_a_bomb_is_refused(tmp_path):
    bomb = zip_of(tmp_path / "a.zip", [("zeros", bytes(archives.ALWAYS_ALLOWED_BYTES + 1))])

    assert "unpacks to more than 50,000,000 bytes" in refusal(bomb)


def test_too_deep_and_too_many_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 2)

    assert "32 deep" in refusal(zip_of(tmp_path / "a.zip", [("a/" * 32 + "b", "")]))
    assert "more than 2 members" in refusal(zip_of(tmp_path / "a.zip", [(n, "") for n in "abc"]))


@pytest.mark.parametrize("format", ["zip", "gztar"])
def test_a_cut_archive_is_named_and_does_not_stop_the_rest(tmp_path, format):
    root = one_kernel().write(tmp_path / "PROF_1")
    archive = tmp_path / shutil.make_archive(tmp_path / "cut", format, root)
    archive.write_bytes(archive.read_bytes()[:-200])

    with pytest.raises(etl.LoadError, match=f"{archive.name} is damaged") as caught:
        etl.load([archive, root], db=tmp_path / "profile.duckdb")

    assert [loaded.status for loaded in caught.value.result.captures] == ["loaded"]


def test_damage_that_tarfile_passes_over_is_refused(tmp_path):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as tar:
        for name in ("first", "second"):
            member = tarfile.TarInfo(name)
            member.size = 4
            tar.addfile(member, io.BytesIO(b"text"))
    sound, archive = data.getvalue(), tmp_path / "a.tar.gz"

    for damaged, cause in (
        (sound[: 1024 + 100], "breaks off"),
        (sound.replace(b"second", b"secund"), "breaks off"),
        (gzip.compress(sound, 0).replace(b"text", b"test"), "CRC check failed"),
    ):
        archive.write_bytes(damaged)
        assert cause in refusal(archive)


def test_an_archive_beside_a_capture_gets_a_warning(tmp_path):
    one_kernel().write(tmp_path / "job/PROF_1")
    archive = zip_of(tmp_path / "job/other.zip", [])

    result = etl.load(tmp_path / "job", db=tmp_path / "profile.duckdb")

    assert result.warnings == [f"{archive} was not opened. To load it, name it."]
