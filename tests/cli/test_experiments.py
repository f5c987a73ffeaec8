"""A folder of experiments, from `load --label-pattern` to the table and its chart."""

import json
import shutil

import pytest

from fixtures.browser import CHROMIUM, chromium, visit
from fixtures.operator_reports import INFO, PIPES, write_reports
from opprof import etl
from opprof.etl.loading.label_pattern import LabelPattern

PATTERN = "{impl}_b{batch:d}"
HOSTILE = "<b>%{x}"
TIMES = {"old_b10": "8.0", "new_b10": "10.0", "old_b2": "3.0", "new_b2": "2.5", HOSTILE: "4.0"}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """From an archive. In old_b2 the scalar unit is the busiest, and in the others the loads."""
    folder = tmp_path_factory.mktemp("experiments")
    for number, (name, us) in enumerate(TIMES.items()):
        pipes = PIPES.replace("1.000000,0.500000,0.25", "1.000000,1.200000,0.25")
        write_reports(
            folder / "tries" / name / f"OPPROF_2026071315450{number}_AB",
            OpBasicInfo=INFO.format(pid=number).replace("2.500000", us),
            PipeUtilization=pipes if name == "old_b2" else PIPES,
        )
    archive = shutil.make_archive(folder / "tries", "zip", folder / "tries")
    return etl.load(archive, db=folder / "profile.duckdb", label_pattern=PATTERN)


@pytest.fixture(scope="module")
def report(loaded):
    return etl.report(loaded.db.with_name("report.html"), db=loaded.db)


def test_load_points_at_the_table_and_names_what_the_pattern_misses(loaded):
    table, missed = loaded.warnings

    assert "5 experiments, from 5 different jobs. `opprof summary`" in table
    assert missed.endswith(f"no labels to {HOSTILE}/OPPROF_20260713154504_AB.")


def test_the_summary_has_a_row_for_each_capture(loaded, opprof):
    done = opprof("summary", "--db", loaded.db)
    words = " ".join(done.stdout.split())

    assert words.startswith("tries: 5 experiments on Attention")
    assert "new_b2 batch=2 impl=new 2.50 µs best" in words
    assert "new_b10 batch=10 impl=new 10.0 µs 1.25x" in words
    assert "b2 new_b2 2.50 µs 2 old_b2 1.20x b10 old_b10 8.00 µs 2 new_b10 1.25x" in words
    assert f"No other capture is known to do the same work as {HOSTILE}." in words
    assert "devices" not in words


def test_findings_name_their_captures_and_keep_diagnoses_apart(report):
    found = [each for each in report.summary.findings if each.rule == "bounding_pipe"]

    assert {each.title: each.captures for each in found} == {
        "A kernel is memory-bound": [HOSTILE, "new_b2", "new_b10", "old_b10"],
        "A mix kernel's Scalar unit is busy or waiting": ["old_b2"],
    }
    assert {each.device_count for each in found} == {1}


def test_one_capture_is_shown_in_full(loaded, opprof):
    shown = json.loads(opprof("summary", "--db", loaded.db, "--capture", "old_b2", "--json").stdout)

    assert (shown["capture"], shown["job"], shown["experiments"]) == ("old_b2", 3, [])
    assert shown["top_launches"][0]["p50_ns"] == 3000
    assert (shown["captured_at"], shown["is_local_time"]) == ("2026-07-13 15:45:02", True)
    with pytest.raises(etl.UsageError, match=r"no experiment 'old'.* new_b2, new_b10"):
        etl.summary(loaded.db, capture="old")


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_the_chart_marks_the_fastest_of_each_shape(report):
    with chromium() as browser:
        seen = visit(browser, report.path, width=390)
        traces = seen.page.locator(".chart").evaluate("chart => chart.data")
        names = seen.page.locator(".ytick").all_text_contents()
        width = seen.page.evaluate("document.documentElement.scrollWidth")

    assert {trace["name"]: trace["x"] for trace in traces} == {
        "Fastest": [2.5, 8],
        "Slower": [3, 10],
        "Not compared": [4],
    }
    assert names == ["new_b2", "old_b2", "new_b10", "old_b10", HOSTILE]
    assert (seen.complaints, width) == ([], 390)


def test_a_merge_takes_a_pattern_too(loaded, tmp_path):
    merged = etl.load(loaded.db, db=tmp_path / "all.duckdb", label_pattern="{op}/*_b2")

    assert [each.capture.labels for each in merged.captures if "op" in each.capture.labels] == [
        {"batch": "2", "impl": "new", "op": "tries"},
        {"batch": "2", "impl": "old", "op": "tries"},
    ]


@pytest.mark.parametrize(
    ("pattern", "path", "values"),
    [
        ("{op}/{impl}_b{batch}", "/a/mul/double_buffer_b2/PROF_1", "mul double_buffer 2"),
        ("{impl}_b{batch:d}_*", "torch_b2_bf16/x_ascend_pt/ASCEND_PROFILER_OUTPUT", "torch 2"),
        ("{impl}_*_ascend_pt", "out/torch_20260101_ascend_pt", "torch"),
        ("{version}", r"C:\v1.tar.gz\OPPROF_1", "v1"),
        ("{version}", "v1/trace.json", "v1"),
        ("(.+){n}", "(.+)1/PROF_1", "1"),
        ("(.+){n}", "a1/PROF_1", ""),
        ("{impl}_b{batch}", "my_bench/odd/PROF_1", ""),
    ],
)
def test_a_pattern_is_text_that_covers_the_last_folders(pattern, path, values):
    assert list(LabelPattern.of(pattern).labels(path).values()) == values.split()


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("{op", "an unmatched brace"),
        ("op/*", "defines no label"),
        ("{}", "a field that is not"),
        ("{a:03}", "a field that is not"),
        ("{a}/{a}", "'a' a second value"),
        ("{lr}", "'lr' a second value"),
        ("{a}{b}", "nothing between {a} and {b}"),
    ],
)
def test_a_bad_pattern_is_refused_before_anything_is_read(pattern, fault, tmp_path):
    with pytest.raises(etl.UsageError) as refusal:
        etl.load("nowhere", db=tmp_path / "new.duckdb", labels={"lr": "1"}, label_pattern=pattern)

    assert fault in str(refusal.value)
