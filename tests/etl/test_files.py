"""Scratch folders, the cache, and the share of the machine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import jinja2
import pytest

from opprof.etl import cache
from opprof.etl.database.limits import Limits
from opprof.etl.files import scratch_in

KILLED = """
import os, pathlib, sys
from opprof.etl.files import scratch_in
with scratch_in(pathlib.Path(sys.argv[1])) as folder:
    (folder / "draft").touch()
    os._exit(9)
"""


def test_the_scratch_of_a_killed_process_is_removed_and_that_of_a_live_one_is_not(tmp_path):
    (tmp_path / ".opprof-notes").mkdir()

    with scratch_in(tmp_path) as live:
        subprocess.run([sys.executable, "-c", KILLED, tmp_path])
        assert len(list(tmp_path.glob("*/draft"))) == 1
        with scratch_in(tmp_path):
            assert (live.is_dir(), list(tmp_path.glob("*/draft"))) == (True, [])

    assert [path.name for path in tmp_path.iterdir()] == [".opprof-notes"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    cache._cache_folder.cache_clear()
    yield tmp_path / "cache/opprof"
    cache._cache_folder.cache_clear()


def test_a_cached_file_is_built_once_and_again_when_it_is_damaged(home):
    builds = []

    def entry():
        return cache.cached_file("blank", lambda path: builds.append(path.write_text("whole")))

    entry()
    assert (entry().is_relative_to(home), len(builds)) == (True, 1)
    for damage in ("who", "whale"):
        entry().write_text(damage)
        assert entry().read_text() == "whole"
    assert len(builds) == 3


def test_what_the_wheel_brings_is_used_only_while_it_is_whole_and_of_this_code(home, monkeypatch):
    def entry():
        return cache.cached_file("blank", lambda path: path.write_text("whole"))

    monkeypatch.setattr(cache, "SHIPPED", home.parent / "wheel")
    (folder := cache.SHIPPED / cache.code_digest()).mkdir(parents=True)
    shipped = Path(shutil.move(entry(), folder))

    assert entry() == shipped
    shipped.write_text("whale")
    assert entry().is_relative_to(home)
    shipped.write_text("whole")
    monkeypatch.setattr(cache, "code_digest", lambda: "edited")
    assert entry().is_relative_to(home)


def test_damaged_compiled_templates_are_compiled_again(home):
    def render():
        loader, compiled = jinja2.DictLoader({"a": "sound"}), cache.CompiledTemplates()
        return jinja2.Environment(loader=loader, bytecode_cache=compiled).get_template("a").render()

    render()
    (compiled,) = home.glob("*/*")
    whole = compiled.read_bytes()

    for damaged in (whole[:9], whole.replace(b"sound", b"wrong")):
        compiled.write_bytes(damaged)
        assert render() == "sound"


def test_only_the_versions_that_were_used_last_stay_in_the_cache(home):
    for age in range(5):
        (folder := home / f"{age:016x}-1.4.2").mkdir(parents=True)
        os.utime(folder, (1000 - age, 1000 - age))

    own = cache.cached_file("blank", lambda path: path.touch()).parent

    assert set(home.iterdir()) == {own, *(home / f"{age:016x}-1.4.2" for age in (0, 1))}


def test_a_cache_folder_that_cannot_be_made_is_done_without(home):
    home.parent.write_text("in the way")

    assert cache.cached_file("blank", lambda path: path.write_text("whole")).read_text() == "whole"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_threads_follow_the_cores_that_the_process_may_use():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert Limits.of().threads == 1
    finally:
        os.sched_setaffinity(0, cores)
