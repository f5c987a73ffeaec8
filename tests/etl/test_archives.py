import gzip
import io
import shutil
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.sources import archives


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


@pytest.mark.parametrize("format", ["zip", "xztar"])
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
    assert "outside the target folder" in refusal(zip_of(tmp_path / "a.zip", [(name, "x")]))


@pytest.mark.parametrize("format", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_each_format_is_known_by_its_content_and_unpacks_whole(tmp_path, format):
    (tmp_path / "job").mkdir()
    (tmp_path / "job/file").write_text("text")
    archive = Path(shutil.make_archive(tmp_path / "job", format, tmp_path / "job"))
    download = Path(shutil.copy(archive, tmp_path / "download"))

    for path, name in ((archive, "job"), (download, "download")):
        folder, _ = archives.unpack(path, tmp_path / "scratch")
        assert archives.is_archive(path)
        assert (folder.name, (folder / "file").read_text()) == (name, "text")


def test_a_link_in_a_tar_costs_only_itself_and_leads_nowhere(tmp_path):
    root, outside = one_kernel().write(tmp_path / "job/PROF_1"), tmp_path / "outside"
    outside.mkdir()
    (root.parent / "latest").symlink_to(outside)
    (root.parent / "A twin").hardlink_to(root / "host/sample.json")
    with tarfile.open(tmp_path / "job.tar", "w") as tar:
        tar.add(root.parent, ".")
        tar.add(root / "host/info.json", "latest/through")
        stolen = tarfile.TarInfo("stolen")
        stolen.type, stolen.linkname = tarfile.LNKTYPE, "../../job.tar"
        tar.addfile(stolen)

    result = etl.load(tmp_path / "job.tar", db=tmp_path / "profile.duckdb", strict=True)

    assert [(c.capture.kernel_count, c.capture.issues) for c in result.captures] == [(1, [])]
    assert result.skipped == [f"{tmp_path}/job.tar/{name}" for name in ("latest", "stolen")]
    assert list(outside.iterdir()) == []


def test_a_link_in_a_zip_is_left_out(tmp_path):
    member = zipfile.ZipInfo("host")
    member.external_attr = stat.S_IFLNK << 16

    assert "a.zip/host is a link" in refusal(zip_of(tmp_path / "a.zip", [(member, "elsewhere")]))


def test_an_archive_in_an_archive_is_named(tmp_path):
    outer = zip_of(tmp_path / "a.zip", [("b.tgz", "")])

    assert refusal(outer).startswith(
        f"{outer}/b.tgz was not opened, because it is inside an archive"
    )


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
        (sound[: 1024 + 100], "is truncated"),
        (sound.replace(b"second", b"secund"), "is truncated"),
        (gzip.compress(sound, 0).replace(b"text", b"test"), "CRC check failed"),
    ):
        archive.write_bytes(damaged)
        assert cause in refusal(archive)


def test_an_archive_beside_a_capture_gets_a_warning(tmp_path):
    one_kernel().write(tmp_path / "job/PROF_1")
    archive = zip_of(tmp_path / "job/other.zip", [])

    result = etl.load(tmp_path / "job", db=tmp_path / "profile.duckdb")

    assert result.warnings == [f"{archive} was not opened. To load it, give its path directly."]
