"""`summary` and `report`, the latter as a browser shows it."""

import json
from dataclasses import astuple

import pytest

from fixtures import device_samples, host_samples
from fixtures.browser import CHROMIUM, chromium, visit
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.resources import memory
from fixtures.stepped import US, stepped
from opprof import etl
from opprof.etl.wording import duration
from opprof.etl.writer.launcher import CollectiveTask
from tests.core_rows import core_rows, meet
from tests.scenarios import with_scenario

pytestmark = pytest.mark.replays

HOSTILE = "</script><img src=x>"
HOSTILE_KERNEL = "<a href=x>%{x}<b>"
RUN = "it's <i>[red]"
STEP_COUNT, STALLED = 250, 100
JOB_CHARTS = ["steps", "causes", "ranks", "matrix", "timeline", "lanes", "memory"]
OPERATOR_CHARTS = ["roofline", "cores", "pipes"]


def rank(number):
    """A step is 60 + 30 µs of kernels and a pause of 10. In one, the first takes 1,060."""
    steps = [
        [(HOSTILE, 8, 1060 if step == STALLED else 60), ("Add", 8, 30)]
        for step in range(1, STEP_COUNT + 1)
    ]
    scenario = stepped(steps, rank=number, pid=1 + number)
    for pause in range(20):
        late = 8 * US * number
        hops = [CollectiveTask("Memcpy", 0, 10 * US - late, size_bytes=1024)]
        scenario.collective("hcom_allReduce_", (190 + 100 * pause) * US + late, hops, rank=number)
    for reading in range(2000):
        spike = 7 * 2**30 * number * (reading == 777)
        memory(scenario, (100 + 10 * reading) * US, hbm=2**30 + spike)
    for turn in range(3):
        at = (5000 + 10_000 * turn) * US
        device_samples.ddr(scenario, at, reads=625_000 * turn, writes=0)
        host_samples.cpus(scenario, at, {0: (turn, 0, 0, 3 * turn)})
    return scenario


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    db = folder / "profile.duckdb"
    etl.load(stepped([], pid=9).write(folder / "empty"), db=db)
    launches = [
        Launch(HOSTILE_KERNEL, duration_ns=us * US, cycles=[3000, 9000], start_ns=us * 10**9)
        for us in (10, 11, 50)
    ]
    captures = [rank(n).write(folder / f"PROF_{n}") for n in (0, 1)]
    captures.append(write_launches(folder / "OPPROF", *launches, Launch("Mul")))
    etl.load(captures, db=db, run=RUN, labels={"note": HOSTILE}, step_marker="step")
    return db


@pytest.fixture(scope="module")
def report(db):
    return etl.report(db.with_name("report.html"), db=db)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def seen(browser, report):
    return visit(browser, report.path, width=390)


def traces(seen, chart):
    drawn = seen.page.locator(f"[data-chart={chart}]").evaluate("chart => chart.data")
    return {trace.get("name"): trace for trace in drawn}


def test_the_summary_has_the_numbers_of_the_last_run(report):
    summary = report.summary

    assert (summary.run, summary.other_runs) == (RUN, ["empty"])
    assert (summary.step_count, summary.median_step_ns) == (250, 90 * US)
    # The ranks communicate for 10 and 2 µs in each of 20 pauses, of which there are 249.
    assert [ns / US for ns in astuple(summary.breakdown)] == [25_990, 23_500, 0, 120, 0, 2370]
    assert [
        (op.op, op.execution_count, op.total_ns / US, op.p50_ns / US) for op in summary.top_ops
    ] == [(HOSTILE, 500, 32_000, 60), ("Add", 500, 15_000, 30)]
    assert summary.top_ops[0].all_kernels_ratio == 32 / 47
    top = summary.top_launches[0]
    assert (top.kernel, top.launch_count, top.p50_ns) == (HOSTILE_KERNEL, 3, 11 * US)
    assert top.imbalance_ratio == 0.5


def test_the_imbalance_of_a_mix_kernel_is_that_of_its_slower_side(load):
    # The cube cores differ by half, but are done long before the vector cores.
    mix = Launch(kernel_type="mix", cycles=[10, 900, 900, 30, 1100, 1100], counts={8: 500})

    (top,) = etl.summary(load(mix).db).top_launches

    assert top.imbalance_ratio == pytest.approx(0.1)


def test_a_finding_on_several_devices_is_told_once(db, report):
    query = """
        SELECT rule, subject, count(DISTINCT device_key), max(at_stake_ns) FROM findings
        WHERE status = 'found' AND run <> 'empty' GROUP BY ALL ORDER BY min(position)
    """
    with etl.connect(db) as connection:
        expected = connection.sql(query).fetchall()
    found = [(f.rule, f.subject, f.device_count, f.at_stake_ns) for f in report.summary.findings]

    assert found == expected
    assert max(count for _, _, count, _ in found) == 2


def test_the_summary_command(db, opprof):
    shown = opprof("summary", "--db", db, "--top", "1")
    empty = opprof("summary", "--db", db, "--run", "empty", "--json")
    words = " ".join(shown.stdout.split())

    assert words.startswith(f"{RUN}: 2 devices (910B), 1,000 kernels, 4 launches, 250 steps")
    assert "Computing 23.5 ms 90.4%" in words
    assert f"{HOSTILE} 68.1% 32.0 ms 500 60.0 µs 60.0 µs Top kernels" in words
    assert "--run to select another run: empty" in shown.stderr
    assert (empty.stderr, json.loads(empty.stdout)["breakdown"]) == ("", None)
    assert json.loads(empty.stdout)["not_checked"]


def test_every_chart_is_drawn_offline_and_fits_a_phone(seen, report):
    charts = seen.page.locator(".chart")
    marks = ".point, .js-fill, .js-line, .hm image"

    assert [chart.get_attribute("data-chart") for chart in charts.all()] == [
        *JOB_CHARTS,
        *("samples", "samples"),
        *OPERATOR_CHARTS,
    ]
    assert all(chart.locator(marks).count() for chart in charts.all())
    assert seen.complaints == []
    assert [url for url in seen.requests if not url.startswith(("data:", "blob:"))] == [
        report.path.as_uri()
    ]
    assert seen.page.evaluate("document.documentElement.scrollWidth") == 390
    assert report.size_bytes == report.path.stat().st_size < 5 * 10**6


def test_names_show_as_text(seen):
    page = seen.page

    assert page.locator("h1").inner_text() == RUN
    assert page.locator("#ops td.name").first.inner_text() == HOSTILE
    assert page.locator(".label").inner_text() == f"note={HOSTILE}"
    assert page.locator("#roofline .legendtext").first.text_content().startswith("<a href=x>%{x")
    assert page.locator("img, a, h1 i").count() == 0


def test_pooling_hides_no_slow_step_and_no_spike_of_memory(seen):
    steps, (readings,) = traces(seen, "steps"), traces(seen, "memory").values()
    slowest = dict(zip(steps["Slowest"]["customdata"], steps["Slowest"]["y"], strict=True))

    assert len(slowest) == 84
    assert {label: us for label, us in slowest.items() if us > 100} == {"100\u2013102": 1100}
    assert steps["Off the scale"]["text"] == ["1100 µs"]
    assert len(readings["y"]) <= 802
    assert [gib for gib in readings["y"] if gib != 1] == [8]


@core_rows
def one_slow_rank(run):
    for device in (devices := run.ranks(70)):
        device.kernel("MatMul", 900 if device is devices[41] else 300)
    for _ in range(2):
        meet(devices)


@with_scenario(one_slow_rank)
def test_among_many_devices_the_one_that_stands_out_can_be_seen(profile, browser, tmp_path):
    written = etl.report(tmp_path / "many.html", db=profile.db)
    seen = visit(browser, written.path)

    computing = traces(seen, "causes")["Computing"]
    times = dict(zip(computing["customdata"], computing["y"], strict=True))
    assert (len(times), times.pop("rank 41"), set(times.values())) == (16, 900, {300})
    for chart in ("causes", "lanes"):
        assert "rank 41" in seen.page.locator(f"[data-chart={chart}] text").all_text_contents()
    assert "Of 70 devices, the chart shows the 12 that differ most" in seen.page.inner_text(
        "#breakdown"
    )
    assert seen.complaints == []


def test_sampled_series_are_drawn_for_the_device_and_the_host_without_unused_lines(seen):
    def lines(section):
        drawn = seen.page.locator(f"#{section} .chart").evaluate("chart => chart.data")
        return {trace["name"]: trace["y"] for trace in drawn}

    # A read is of 16 bytes, and samples are 10 ms apart.
    assert lines("hardware") == {"ddr read": [0, 1, 2]}
    assert lines("host") == {"cpu user": [25, 25]}


def test_the_timeline_agrees_with_the_breakdown(seen):
    computing = traces(seen, "timeline")["Computing"]["y"]

    assert sum(computing) / len(computing) == pytest.approx(23_500 / 25_990, abs=0.001)


def test_a_chart_and_the_table_under_it_count_time_from_the_start_of_the_capture(seen):
    middles = traces(seen, "timeline")["Computing"]["x"]

    # The first kernel begins 100 µs into the capture, and the chart is in ms.
    assert middles[0] - (middles[1] - middles[0]) / 2 == pytest.approx(0.1)
    assert (
        seen.page.locator("#timeline .xtitle").first.text_content()
        == "ms since the start of the capture"
    )


def test_a_step_is_drawn_op_by_op_and_can_be_zoomed(seen):
    chart = seen.page.locator("#step-chart")
    lanes = json.loads(seen.page.locator("#data").text_content())["step_lanes"]
    row = next(n for n, lane in enumerate(lanes) if lane["name"].startswith("Stream"))

    def pointed_at(x):
        chart.locator("canvas").hover(position={"x": x, "y": 22 * (row + 2) + 8})
        return chart.locator("output").inner_text()

    # The pause of 10 µs comes first, and the lanes are 286 pixels wide, from 76.
    assert pointed_at(340).startswith("Add: 30 µs at 70 µs")
    chart.get_by_text("Zoom in").click()
    chart.get_by_text("Zoom in").click()
    assert pointed_at(340).startswith(f"{HOSTILE}: 60 µs at 10 µs")
    assert sum(length for lane in lanes for _, length in lane["marks"]) == 100 * US


def test_the_sql_under_a_chart_gives_its_data(seen, db):
    data = json.loads(seen.page.locator("#data").text_content())
    shown = {
        part.locator("[data-rows]").get_attribute("data-rows"): part.locator("pre").text_content()
        for part in seen.page.locator(":is(figure:has(pre), #host):has([data-rows])").all()
    }

    assert len(shown) == 11
    with etl.connect(db) as connection:
        for name, query in shown.items():
            result = connection.sql(query)
            rows = [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
            assert rows == data[name], name


def test_a_section_without_data_says_what_to_collect(db, opprof, tmp_path):
    done = opprof("report", "--db", db, "--run", "empty", "-o", "new/empty.html")
    page = (tmp_path / "new/empty.html").read_text("utf-8")

    assert (done.returncode, done.stdout, done.stderr) == (0, "new/empty.html\n", "")
    assert 'class="chart"' not in page
    for advice in ("--task-time=on", "--sys-hardware-mem=on", "msprof op"):
        assert f"<code>{advice}</code>" in page


def test_bad_arguments_leave_files_alone(db, report):
    before = report.path.read_bytes()

    with pytest.raises(etl.ExportError, match=r"replaces only \.html files"):
        etl.report(db, db=db)
    with pytest.raises(etl.ExportError, match="is a folder"):
        etl.report(db.parent, db=db)
    with pytest.raises(etl.CaptureError, match="has no run 'nope'"):
        etl.report(report.path, db=db, run="nope")
    with pytest.raises(etl.UsageError, match="1 or more"):
        etl.summary(db, top=0)
    assert report.path.read_bytes() == before


def test_a_time_has_three_digits():
    times = [0.2, 999, 999.6, 9_996, 99_960, -1_234_000, 7_200 * 10**9]

    assert list(map(duration, times)) == [
        *("0", "999 ns", "1.00 µs", "10.0 µs", "100 µs", "-1.23 ms", "7,200 s")
    ]
