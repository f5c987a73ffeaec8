"""Commands with captures in place of a database."""

import json
import tempfile

import pytest

from fixtures.scenarios import one_kernel
from fixtures.stepped import stepped

pytestmark = pytest.mark.replays


@pytest.fixture(autouse=True)
def nothing_is_left(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(temporary := tmp_path_factory.mktemp("temporary")))
    yield
    assert [*temporary.iterdir(), *tmp_path.rglob(".*"), *tmp_path.glob("profile.*")] == []


def files_in(folder):
    return {file.name: sorted(file.read_text().split()) for file in folder.rglob("*.*")}


def test_each_gives_what_it_gives_after_a_load(opprof, tmp_path):
    for rank in (0, 1):
        stepped([[("Add", 8, 30)] * 2] * 3, rank=rank, pid=1 + rank).write(
            tmp_path / f"job/P{rank}"
        )
    steps = ("--step-marker", "step")
    opprof("load", "job", "--db", "kept.duckdb", *steps)

    summary = opprof("summary", "job/P0", "job/P1", "--json", *steps)
    report = opprof("report", "job", *steps)
    whatif = opprof("whatif", "job", "--json", "--scale", "op:Add=0.5", *steps)
    info = opprof("info", "job")
    opprof("export", "job", "-o", "direct", "--only", "op_summary,critical_steps", *steps)
    opprof("export", "kept.duckdb", "-o", "loaded", "--only", "op_summary,critical_steps")

    assert summary.stdout == opprof("summary", "--db", "kept.duckdb", "--json").stdout
    facts = json.loads(summary.stdout)
    assert (facts["run"], facts["device_count"], facts["step_count"]) == ("job", 2, 3)
    kept = opprof("whatif", "--db", "kept.duckdb", "--json", "--scale", "op:Add=0.5")
    assert json.loads(whatif.stdout) == json.loads(kept.stdout)
    assert info.stdout.startswith("job: 2 captures") and "job, rank 1" in info.stdout
    assert (report.stdout, (tmp_path / "report.html").exists()) == ("report.html\n", True)
    assert files_in(tmp_path / "direct") == files_in(tmp_path / "loaded")
    assert len(files_in(tmp_path / "direct")["critical_steps.csv"]) > 1


def test_the_report_that_a_summary_suggests_is_of_the_same_steps(opprof, tmp_path):
    stepped([[("Add", 8, 30)]] * 3).write(tmp_path / "my job")

    done = opprof("summary", "my job", "--step-marker", "ste*", "--steps", "2-", "--top", "1")

    assert "`opprof report 'my job' '--step-marker=ste*' --steps=2-` to see every" in done.stdout


def test_the_report_that_a_summary_suggests_is_of_the_same_database(opprof, tmp_path):
    stepped([[("Add", 8, 30)]] * 3).write(tmp_path / "job")
    opprof("load", "job", "--db", "my.duckdb", "--run", "⟨v1.kernels⟩")

    done = opprof("summary", "--db", "my.duckdb", "--run", "⟨v1.kernels⟩", "--top", "1")

    assert "`opprof report --db my.duckdb '--run=⟨v1.kernels⟩'` to see every" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "-o", "out", "--only", "kernals"], "Did you mean kernels?"),
        (["export", "-o", "out", "--only", "kernel_details.csv"], "mean pytorch/kernel_details?"),
        (["report", "-o", "."], "is a folder"),
        (["whatif", "--scale", "host"], "KEY=FACTOR"),
    ],
)
def test_a_mistyped_option_is_found_before_the_captures_are_looked_for(opprof, arguments, message):
    assert message in opprof(*arguments, "no such folder").stderr


def test_lost_data_is_told_beside_the_answer(opprof, tmp_path):
    scenario = one_kernel()
    scenario.device.run(scenario.task(), 5000, None)
    scenario.write(tmp_path / "PROF_1")

    done = opprof("export", "PROF_1", "-o", "out", "--only", "op_summary")

    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    assert done.stderr.startswith("data loss: ")


def test_there_is_no_answer_about_a_part_of_what_was_given(opprof, tmp_path):
    for pid in (1, 2):
        one_kernel(pid=pid).write(tmp_path / f"job/PROF_{pid}")
    (tmp_path / "job/PROF_2/host/info.json").write_text("{")

    done = opprof("summary", "job")

    assert (done.returncode, done.stdout) == (1, "")
    assert "PROF_2" in done.stderr and "not valid JSON" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["job", "--db", "profile.duckdb"], "Give PATH or --db, not both"),
        (
            ["--step-marker", "step"],
            "--step-marker applies only to captures that are given as PATH",
        ),
    ],
)
def test_options_that_would_be_ignored_are_refused(opprof, arguments, message):
    done = opprof("summary", *arguments)

    assert (done.returncode, message in done.stderr) == (2, True)
