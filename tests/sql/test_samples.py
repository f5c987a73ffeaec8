"""The sampled families of devices and hosts, from fixtures/sampled_capture.py."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

from fixtures import device_samples as device
from fixtures import host_samples as host
from fixtures.sampled_capture import MIB, MS, TIMES, sampled, sampled_950
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.msprof import sampled_layouts as layouts
from tests.profiles import Profile
from tests.scenarios import with_scenario

DOCS = Path(__file__).parents[2] / "docs"
GB_PER_MIB = MIB / 1e9
LAST = "SELECT series, component, arg_max(value, start_ns) FROM {} GROUP BY ALL"


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sampled")
    captures = [sampled().write(folder / "PROF_1"), sampled_950().write(folder / "PROF_950")]
    return Profile(etl.load(captures, db=folder / "profile.duckdb").db)


@pytest.fixture(scope="module")
def exported(raw):
    """Each file's path, by its capture and its report."""
    files = [*raw.export().files, *raw.export(only="sqlite").files]
    kept = (file for file in files if file.path.suffix in (".csv", ".json", ".db"))
    return {(file.path.parent.name, file.report): file.path for file in kept}


def last_values(profile, view, chip="910B"):
    rows = f"(FROM {view} SEMI JOIN (FROM devices WHERE chip = '{chip}') USING (capture_id))"
    return {(series, part): value for series, part, value in profile.rows(LAST.format(rows))}


def assert_has(found, wanted):
    assert {key: found.get(key) for key in wanted} == pytest.approx(wanted)


def test_the_series_of_a_device(raw):
    assert raw.problems == []
    assert_has(
        last_values(raw, "samples"),
        {
            ("llc_read", "LLC 0"): 5000 * 4096 / (20 * MS),
            ("llc_read_hit_rate", "LLC 0"): (10 + 20 + 30 + 15) / (60 + 40),
            ("ddr_read", None): 2 * 625_000 * 16 / (20 * MS),
            ("ddr_write", None): 2,
            ("qos_bandwidth", "QoS OTHERS"): 500 * GB_PER_MIB,
            ("soc_l2_buffer_level", None): 2,
            ("soc_memory_level", None): 9,
            ("accelerator_read_level", "1"): 1,
            ("pa_link_receive_level", "1"): 3,
            ("pcie_send_posted", None): 6,
            ("pcie_receive_completion", None): 0.5,
            ("pcie_latency", None): 1500,
            ("roce_speed", "Port 0"): 12.5,
            ("roce_receive", "Port 0"): 2.5,
            ("roce_receive_utilization", "Port 0"): 0.2,
            ("nic_send_drops", "Port 1"): 10,
            ("port_send", None): 2,
            ("port_receive_pause_frames", None): 7,
            ("port_roce_retries", None): 2,
            ("sio_send_data", "die 1"): 2,
            ("ai_core_utilization", "0"): 0.5,
            ("ai_core_pipe_ratio", "0 cube"): 0.5,
            ("vector_core_utilization", "25"): 0.25,
            ("vector_core_pipe_ratio", "25 vec"): 0.8,
            ("dvpp_utilization", "JPEGD 0.1"): 0.25,
            ("cpu_busy", "2"): 0.5,
            ("cpu_user", "ctrlcpu"): 0.5,
            ("cpu_idle", "aicpu"): 0.5,
            ("system_memory_available", None): 5500 * 1024,
            ("process_cpu_share", "77 py thon"): 0.25,
        },
    )


def test_the_series_of_a_950(raw):
    assert_has(
        last_values(raw, "samples", "950"),
        {
            ("qos_die1_bandwidth", "QoS AIC_DAT"): 2000 * GB_PER_MIB,
            ("die_frequency", "Die 1"): 1600,
            ("sio_send_data", "U-DIE0"): 3,
            ("die_pcie_read_level", "U-Die1"): 4,
            ("ub_send", "Port007"): 2000 * GB_PER_MIB,
            ("vector_core_utilization", "36"): 0.1,
        },
    )


def test_the_series_of_the_host(raw):
    found = last_values(raw, "host_samples")

    assert ("program_thread_cpu", "4002") not in found
    assert_has(
        found,
        {
            ("program_thread_cpu", "4000"): 1,
            ("program_cpus", None): 1.5,
            ("program_cpu_share", None): 1.5 / 4,
            ("program_share_of_cpu", "3"): 0.5,
            ("program_memory", None): 3 * 2**30,
            ("program_memory_share", None): 3 / 1024,
            ("cpu_idle", "host"): 0.25,
            ("disk_read", None): 2 * GB_PER_MIB,
            ("disk_wait", None): 0.25,
            ("network_receive", "lo"): GB_PER_MIB / 0.02,
            ("network_traffic", None): 0.0625,
            ("network_utilization", None): 0.5,
        },
    )


def test_a_rate_spans_its_interval_and_a_level_lasts_until_the_next(raw):
    def spans(view, series):
        query = f"SELECT offset_ns, duration_ns FROM {view} WHERE series = '{series}' ORDER BY 1"
        return [(start // MS, length // MS) for start, length in raw.rows(query)]

    assert spans("samples", "llc_read") == [(20, 20), (40, 20)]
    assert spans("samples", "ddr_read") == [(0, 20), (20, 20), (40, 20)]
    assert spans("samples", "soc_memory_level")[:2] == [(20, 20), (40, 20)]
    assert spans("host_samples", "disk_read") == [(1, 20), (21, 20), (41, 20)]


def test_system_calls_are_on_the_profilers_clock(raw):
    calls = "SELECT name, thread_id, offset_ns, duration_ns FROM system_calls ORDER BY offset_ns"

    assert raw.rows(calls) == [
        ("futex", 4000, 5 * MS, 3 * MS),
        ("futex", 4000, 9 * MS, MS),
        ("pthread_create", 4001, 30 * MS, MS),
    ]


def test_a_sampled_core_has_the_metrics_of_its_group(raw):
    metrics = raw.rows("SELECT metric, value FROM core_metrics WHERE core = 'cube'")

    assert dict(metrics) == pytest.approx(
        {"total_cycles": 30 * MS, "mac_ratio": 0.5, "scalar_ratio": 0.1, "mte1_ratio": 0}
        | {"mte2_ratio": 0.8, "fixpipe_ratio": 0, "icache_miss_rate": 0.05}
    )


REPORTS = {
    "ddr": ["0,Average,953.674,1907.349"],
    "llc_read_write": ["0,read,Average,75.0,976.563", "0,read,0,75.0,976.563"],
    "pcie": ["0,Tx_p_avg(MB/s),2861.023,11444.092,5722.046", "0,Tx_np_avg(MB/s),0.0,0.0,0.0"],
    "roce": ["0,1800000000020000.000\t,100000.0,20.0,100.0,1.0,0.5,0.0,0.0,N/A,N/A,0"],
    "nic": ["0,1800000000020000.000\t,100000.0,0.0,0.0,N/A,N/A,20.0,100.0,1.0,0.5,1"],
    "ai_core_utilization": [
        "0,Core0,0.5,0.1,0.0,0.8,0.0,0.05",
        "0,Average,0.5,0.1,0.0,0.8,0.0,0.05",
    ],
    "ai_vector_core_utilization": ["0,Core25,0.8,0.0,0.2,0.0,0.4,0.2,0.1,0.5"],
    "cpu_usage": ["0,aicpu,50.0,0.0,0.0,0.0,0.0,50.0", "0,ctrlcpu,50.0,50.0,0.0,0.0,0.0,0.0"],
    "process_cpu_usage": ["0,77,py thon,25.0", "host,77,py thon,25.0"],
    "sys_mem": ["0,8000,4000,100,400,50,4000,900,16,12"],
    "process_mem": ["0,77,py thon,9,6,3", "host,77,py thon,9,6,3"],
    "host_cpu_usage": ["host,4,3,2"],
    "host_mem_usage": ["host,1073741824,3145728.0,3932160.0"],
    "host_disk_usage": ["host,2048.0,2560.0,0.5,0.625"],
    "host_network_usage": ["host,122070.313,61035.156,76293.945"],
    "os_runtime_statistic": ["host,4000,4000,futex,0.8,4000.0,2,2000.0,3000.0,1000.0"],
    "dvpp": ["0,0,JPEGD,1,10000,6,20.0"],
    "ub": ["0,7,1800000000020000.000\t,1000,2000"],
}


@pytest.mark.parametrize("name", REPORTS)
def test_the_first_rows_of_a_report(exported, name):
    lines = exported["PROF_950" if name == "ub" else "PROF_1", name].read_text().splitlines()

    assert lines[1 : len(REPORTS[name]) + 1] == REPORTS[name]


def test_the_values_of_a_counter_share_a_point(raw):
    def point(name):
        (only,) = raw.rows(f"""
            SELECT process_name, min(offset_ns) // {MS}, arg_min(args, offset_ns) FROM trace_events
            SEMI JOIN (FROM devices WHERE chip = '910B') USING (capture_id)
            WHERE name = '{name}' GROUP BY ALL
        """)
        return only

    assert point("dat_tx") == ("SIO", 40, '{"die 0":953.67431640625,"die 1":1907.3486328125}')
    assert point("read_bandwidth") == ("Acc PMU", 20, '{"value":1.0}')
    # The vendor puts the host's rates at the start of their intervals.
    assert point("CPU Avg") == ("CPU Usage", 20, '{"Usage(%)":37.5}')


def test_each_counters_points_are_in_the_order_of_time(exported):
    times = defaultdict(list)
    for event in json.loads(exported["PROF_1", "trace"].read_text()):
        if event["ph"] == "C":
            times[event["pid"], event["name"]].append(event["ts"])

    assert len(times) > 20
    assert [counter for counter, own in times.items() if own != sorted(own)] == []


def test_perfetto_keeps_every_counter(exported, assert_imports_whole):
    assert_imports_whole(exported["PROF_1", "trace"])
    assert_imports_whole(exported["PROF_950", "trace"])


def test_the_sqlite_tables_have_the_vendors_units(exported):
    with closing(sqlite3.connect(exported["PROF_1", "sqlite"])) as file:

        def last(query):
            return file.execute(query).fetchall()[-1]

        mode = "(SELECT value FROM STRING_IDS WHERE id = mode)"
        assert last(f"SELECT llcId, hitRate, throughput, {mode} FROM LLC") == (
            *(0, 75, 1_024_000_000, "read"),
        )
        assert last("SELECT bandwidth, rxByteRate, rxErrors FROM ROCE") == (10**5 * MIB, 2.5e9, 20)
        assert last("SELECT txPostAvg, txNonpostLatencyMax FROM PCIE") == (6e9, 3000)
        assert last("SELECT bandwidth, dieId FROM QOS ORDER BY 1") == (1000 * MIB, -1)
        assert last("SELECT cpuId, usage FROM CPU_USAGE") == (3, 50)


@pytest.mark.parametrize("report", ["trace", "sqlite"])
def test_the_files_give_back_the_series_that_they_hold(raw, exported, report, tmp_path):
    files = [exported[name, report] for name in ("PROF_1", "PROF_950")]
    again = Profile(etl.load(files, db=tmp_path / "again.duckdb").db)
    if report == "trace":
        held = {row["series"] for row in reference_table("series") if row["process"]}
        # A trace has only the highest of their components.
        held = {name for name in held if not name.startswith(("accelerator", "pa_link"))}
    else:
        held = {"die_frequency", *(row["series"] for row in reference_table("sample_columns"))}

    for view, chip in (("samples", "910B"), ("samples", "950"), ("host_samples", "910B")):
        wanted = last_values(raw, view, chip)
        (pid,) = raw.column(
            f"SELECT pid FROM captures JOIN devices d USING (capture_id) WHERE d.chip = '{chip}'"
        )
        rows = f"(FROM {view} SEMI JOIN (FROM captures WHERE pid = {pid}) USING (capture_id))"
        found = {(series, part): value for series, part, value in again.rows(LAST.format(rows))}
        wanted = {key: value for key, value in wanted.items() if key[0] in held}
        assert wanted
        assert {key: found.get(key) for key in wanted} == pytest.approx(wanted, rel=1e-5)
    calls = "SELECT name, thread_id, start_ns, duration_ns FROM system_calls ORDER BY ALL"
    assert again.rows(calls) == raw.rows(calls)
    if report == "sqlite":
        metrics = """
            SELECT core, core_id, metric, round(value, 9), unit FROM core_metrics
            WHERE unit <> 'cycles' ORDER BY ALL
        """
        assert again.rows(metrics) == raw.rows(metrics)


def test_the_tables_of_series_agree_and_the_manual_has_each_public_one():
    known = {row["series"]: row for row in reference_table("series")}
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("reference/[!v]*.md"))
    units = {(row["chart"], row["unit"]) for row in known.values() if row["chart"]}

    assert {row["series"] for row in reference_table("sample_columns")} <= known.keys()
    assert len(units) == len(dict(units))
    public = (name for name, row in known.items() if row["is_public"] == "true")
    assert [name for name in public if f"`{name}`" not in manual] == []


def values(profile, series, view="samples"):
    query = f"SELECT offset_ns // {MS}, value FROM {view} WHERE series = '{series}' ORDER BY ALL"
    return profile.rows(query)


def a_lost_slice(folder):
    scenario = one_kernel()
    for at in range(20 * MS, 101 * MS, 20 * MS):
        device.ticked(scenario, layouts.DIE_LINK, at, send_data=20 * MS)
    scenario.write(folder, slice_bytes=64)
    (folder / "device_0/data/stars_soc_profile.data.0.slice_2").unlink()


@with_scenario(a_lost_slice)
def test_a_count_has_no_rate_across_a_loss(profile):
    assert values(profile, "sio_send_data") == [(20, 1), (80, 1)]


def odd_samples():
    facts = host.HOST | {"version": "2.0"}
    scenario = one_kernel(facts=facts, settings={"llc_profiling": "write", **host.DISK})
    for at, total in zip(TIMES, (9 * MS, 5 * MS, 25 * MS), strict=True):
        device.port_totals(scenario, at, 0, 0, total, *[0] * 12)
        device.llc(scenario, at, [0, 0, 1, 1, 4, 0, 4, 0])
        device.ddr(scenario, at, 1_250_000, 0)
        device.ddr(scenario, at, 99, 99, master_id=7)
        host.threads(scenario, at, {4000: (0, 0)}, size=2**30)
        host.resident(scenario, at, 10, size=2**14)
    device.ticked(scenario, layouts.SOC_LEVELS, 2**59, levels=1)
    host.disk(scenario, 0, ("1.00 K/s", "0.00 B/s", "?unavailable?"))
    return scenario


@with_scenario(odd_samples)
def test_what_a_sample_cannot_show_is_left_out(profile):
    assert values(profile, "port_send") == [(40, 1)]
    assert values(profile, "soc_memory_level") == []
    assert values(profile, "disk_wait", "host_samples") == []


@with_scenario(odd_samples)
def test_the_records_show_their_own_form(profile):
    assert values(profile, "llc_write_hit_rate") == [(20, 0.25), (40, 0.25)]
    assert values(profile, "ddr_read")[-1] == (40, 1)
    assert values(profile, "program_memory", "host_samples")[-1] == (60, 10 * 65536)


def calls_alone():
    scenario = one_kernel()
    for at in (5 * MS, 9 * MS):
        host.system_call(scenario, at, MS, "ioctl(fd: 3)")
    return scenario


@with_scenario(calls_alone)
def test_without_the_threads_samples_the_first_call_is_at_the_start(profile):
    assert profile.column("SELECT offset_ns FROM system_calls ORDER BY 1") == [0, 4 * MS]


def late_calls():
    scenario = one_kernel(facts=host.HOST)
    for at in (0, 30_000 * MS):
        host.threads(scenario, at, {4000: (0, 0)})
    host.system_call(scenario, 15_000 * MS, MS, "ioctl(fd: 3)")
    return scenario


@with_scenario(late_calls)
def test_a_late_first_call_stays_where_it_is(profile):
    assert profile.column(f"SELECT offset_ns // {MS} FROM system_calls") == [15_000]


def aged_calls(folder):
    """The slice that is left begins inside the time of a call."""
    scenario = one_kernel()
    for at in (5 * MS, 9 * MS, 15 * MS):
        host.system_call(scenario, at, MS, "ioctl(fd: 3)")
    (first,) = scenario.write(folder).glob("host/data/host_syscall*_0")
    first.with_name(f"{first.name[:-1]}1").write_bytes(first.read_bytes()[2:])
    for path in first.parent.glob(f"{first.name}*"):
        path.unlink()


@with_scenario(aged_calls)
def test_without_the_oldest_calls_the_last_is_at_the_end(profile):
    left = "SELECT (captures.end_ns - system_calls.end_ns) // 1e6 FROM system_calls JOIN captures"

    assert profile.column(f"{left} USING (capture_id) ORDER BY 1") == [0, 6]


def coming_and_going(folder):
    """Each sample has a new thread, process 77 ends early, and the last CPU's line is cut."""
    scenario = one_kernel(facts=host.HOST)
    for turn, at in enumerate(TIMES):
        host.threads(scenario, at, {4000: (0, 0), 5000 + turn: (2, 1)})
        host.cpus(scenario, at, {0: (2 * turn, 0, 0, 0), 1: (0, 0, 0, 2 * turn)})
    for at in (MS, 2 * MS):
        host.process(scenario, at, 77, "python3", (0, 0), (9, 6, 3))
    (cpus,) = scenario.write(folder).glob("host/data/host_sys_cpu*_0")
    cpus.write_bytes(cpus.read_bytes()[:-12])


@with_scenario(coming_and_going)
def test_threads_and_processes_count_while_they_live_and_a_cut_sample_does_not(profile):
    pages = "SELECT duration_ns FROM host_samples WHERE series = 'process_resident_pages'"

    assert values(profile, "program_cpus", "host_samples") == [(20, 1), (40, 1)]
    assert values(profile, "cpu_user", "host_samples") == [(20, 0.5)]
    assert profile.column(pages) == [MS, MS]


def slow_iotop():
    """Asked for 50 rounds a second, it made 25."""
    scenario = one_kernel(settings=host.DISK)
    lines = [f"23:59:{50 + n // 25} 1 be/4 root 1.00 K/s 0.00 B/s" for n in range(250)]
    began = scenario.files.machine.host_uptime_ns
    lines += ["00:00:00 1 be/4 root 1.00 K/s 0.00 B/s", f"start_time {began}"]
    scenario.files.text("host_disk.data", None, 10_000 * MS, *lines)
    return scenario


@with_scenario(slow_iotop)
def test_the_disks_samples_follow_the_printed_seconds(profile):
    assert values(profile, "disk_read", "host_samples")[-1][0] == pytest.approx(10_000, abs=50)
