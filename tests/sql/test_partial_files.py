"""What the answers say of parsed files that leave something out. Times are in µs."""

import json

from opprof import etl
from tests.scenarios import with_scenario

US = 1000
GROUP = "12345678901234567042"
PARTS = """
    SELECT step_id, duration_ns, compute_ns, overlapped_communication_ns, exposed_communication_ns,
      copy_ns, idle_ns
    FROM time_breakdown
"""


def write(folder, name, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")


def start(day):
    """Each scenario has a day of its own, or `load` would take it for a copy of another."""
    return 1_700_000_000_123_457 + day * 86_400_000_000


def communication(folder, day, rank=0):
    """Four all-reduces of about 1 ms, one every 10 ms."""
    ops = {
        f"hcom_allReduce__042_{n}_1@{GROUP}": {
            "Communication Time Info": {
                "Start Timestamp(us)": start(day) + n * 10_000 + rank * 10,
                "Elapse Time(ms)": 1 - rank / 100,
            }
        }
        for n in range(4)
    }
    write(folder, "communication.json", json.dumps({"step7": {"p2p": {}, "collective": ops}}))


def matrix(folder, rank, gb_per_s):
    """Each of the four ops moves 10 MB to each rank that `gb_per_s` names."""

    def links(op_count, name):
        return {
            f"{rank}-{peer}": {
                "Transport Type": "HCCS",
                "Transit Size(MB)": 10 * op_count,
                "Transit Time(ms)": 10 * op_count / rate,
                "Op Name": name,
            }
            for peer, rate in gb_per_s.items()
        }

    ops = {
        f"allreduce-top1@{GROUP}": links(1, "hcom_allReduce__042_2_1"),
        f"allreduce-total@{GROUP}": links(4, ""),
    }
    text = json.dumps({"step7": {"p2p": {}, "collective": ops}})
    write(folder, "communication_matrix.json", text)


def kernel_table(folder, day, delay=0):
    """Two kernels of 100 µs, 50 µs apart, on a device that the table does not name."""
    rows = [f"Add,Add,AI_CORE,{start(day) + delay + at}.125,100.000\n" for at in (0, 150)]
    header = "Name,Type,Accelerator Core,Start Time(us),Duration(us)\n"
    write(folder, "kernel_details.csv", header + "".join(rows))


def only_communication(folder):
    communication(folder, day=1)


def with_totals(folder):
    communication(folder, day=2)
    header = "Step,Computing,Communication(Not Overlapped),Overlapped,Free\n"
    write(folder, "step_trace_time.csv", header + "7,30000,3000,1000,2000\n")


def only_kernels(folder):
    kernel_table(folder, day=3)


def two_tables(folder):
    """The second host's clock is a second ahead."""
    kernel_table(folder / "a", day=4)
    kernel_table(folder / "b", day=4, delay=1_000_000)


def captured_twice(folder):
    for number in range(2):
        kernel_table(folder / str(number), day=5, delay=number * 1_000_000)
        write(folder / str(number), "profiler_info_3.json", '{"rank_id": 3}')


def two_of_three_ranks(folder):
    for rank, rates in enumerate([{1: 20, 2: 20}, {0: 20, 2: 10}]):
        communication(folder / str(rank), day=6, rank=rank)
        matrix(folder / str(rank), rank, rates)


def only_tasks(folder):
    rows = [
        f"{name},{kind},1,{task},100.000,{start(7) + task * 200}.125\n"
        for task, (name, kind) in enumerate(
            [("Add", "AI_CORE"), ("N/A", "EVENT_WAIT"), ("Add", "AI_CORE")]
        )
    ]
    header = "kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us)\n"
    write(folder, "task_time.csv", header + "".join(rows))


def unchecked(profile):
    rows = profile.rows("SELECT rule, evidence, advice FROM findings WHERE status = 'not_checked'")
    return {rule: f"{evidence} {advice}" for rule, evidence, advice in rows}


@with_scenario(only_communication, only_tasks)
def test_the_time_between_some_of_the_work_is_not_idle(profiles):
    for profile, step in zip(profiles, [7, None], strict=True):
        assert profile.rows(PARTS) == [(step, *[None] * 6)]
        assert profile.rows("FROM idle_gaps") == []
        assert profile.rows("FROM findings WHERE status = 'found'") == []


@with_scenario(with_totals)
def test_the_profilers_totals_stand_in_for_the_kernels(profile):
    assert profile.rows(PARTS) == [
        (7, 35_000 * US, 29_000 * US, 1000 * US, 3000 * US, None, 2000 * US)
    ]
    assert profile.rows("FROM idle_gaps") == []
    assert {"host_bound", "host_stall"} <= unchecked(profile).keys()


@with_scenario(only_kernels)
def test_a_table_of_kernels_has_no_copies_and_may_name_no_device(profile):
    assert profile.rows(PARTS) == [(None, 250 * US, 200 * US, 0, 0, None, 50 * US)]
    for view in ("kernels", "time_breakdown", "idle_gaps", "top_ops", "findings"):
        assert profile.rows(f"""
            SELECT DISTINCT own.device_id, devices.device_id
            FROM {view} AS own JOIN devices USING (device_key)
        """) == [(None, None)]


@with_scenario(only_kernels, only_communication)
def test_a_rule_names_the_file_that_has_what_it_lacks(profiles):
    of_kernels, of_communication = map(unchecked, profiles)

    for rule in ("host_bound", "blocking_sync", "throttling", "small_transfers"):
        assert "trace_view.json" in of_kernels[rule]
    assert "PROF_*" in of_kernels["data_loss"]
    assert "kernel_details.csv" in of_communication["aicpu_fallback"]
    assert "communication_matrix.json" in of_communication["slow_link"]
    assert "profiler_info" in of_communication["slow_rank"]
    assert [t for t in [*of_kernels.values(), *of_communication.values()] if "recorded" in t] == []


@with_scenario(two_tables, captured_twice)
def test_an_unknown_host_or_process_splits_no_job(profiles):
    query = "SELECT job_number, replica_number, repeat_number FROM capture_jobs ORDER BY ALL"

    assert [profile.rows(query) for profile in profiles] == [
        [(1, 1, 1), (1, 1, 1)],
        [(1, 1, 1), (1, 1, 2)],
    ]


@with_scenario(two_of_three_ranks)
def test_the_matrix_shows_the_ranks_a_missing_one_and_a_slow_link(profile):
    assert profile.rows("SELECT rank, compared_count, is_idle FROM slow_ranks ORDER BY rank") == [
        (0, 3, None),
        (1, 3, None),
    ]
    assert "not in the run" in unchecked(profile)["slow_rank"]
    assert profile.rows("""
        SELECT rank, subject, at_stake_ns, at_stake_ratio FROM findings WHERE status = 'found'
    """) == [(1, "HCCS with rank 2 of its group", 2000 * US, None)]


def test_the_commands_say_what_the_files_leave_out(opprof, tmp_path):
    kernel_table(tmp_path / "job/a", day=1)
    communication(tmp_path / "job/b", day=1)

    loaded, shown = opprof("load", "job").stdout, " ".join(opprof("summary").stdout.split())
    report = etl.report(tmp_path / "report.html", db=tmp_path / "profile.duckdb")

    assert "kernels unknown, 4 collectives" in loaded
    assert "No kernel ran" not in loaded
    assert "2 devices (unknown chip), 2 kernels" in shown
    assert "read from csv, json" in shown
    assert "The time breakdown of 1 of the 2 devices is unknown" in shown
    assert report.summary.breakdown.duration_ns == 250 * US
    assert f"unknown device ({tmp_path.name}/job/a)" in report.path.read_text("utf-8")
