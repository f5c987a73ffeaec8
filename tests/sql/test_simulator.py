"""The simulator's runs. At 1,800 MHz, 9 cycles are 5 ns, so that a trace's rounding loses none."""

import csv
import os
import random
import shutil
from pathlib import Path

import pytest

from fixtures.simulator import Simulation, load_then_add
from opprof import etl
from tests.profiles import Profile
from tests.scenarios import with_scenario

CASES = Path(os.environ.get("OPPROF_CASES", "no cases"))
REAL = CASES / "operator-parsed/simulator/capture"
needs_cases = pytest.mark.skipif(not REAL.is_dir(), reason="set OPPROF_CASES")
COUNTS = "SELECT name, execution_count, cycles FROM instructions ORDER BY core_name, address"
ALL_COUNTS = [
    *(("MOV_XD_IMM", 1, 90), ("MOV_OUT_TO_UB", 2, 5400), ("SET_FLAG", 2, 5400)),
    *(("WAIT_FLAG", 2, 1800), ("VADD", 2, 900)),
]


def simulated(folder, forms):
    return load_then_add().write(folder, *forms.split())


def logged(folder, starts, ends, core="core0.veccore0", prefix="."):
    (folder / "dump").mkdir(parents=True, exist_ok=True)
    for log, lines in (("instr_popped_log", starts), ("instr_log", ends)):
        (folder / f"dump/{core}{prefix}{log}.dump").write_text("".join(f"{x}\n" for x in lines))
    return folder


def line(tick, rest="VEC      : (Binary: 0x80400000) VADD  Dtype:F16, "):
    return f"[info] [{tick:08}] (PC: 0x1000) {rest}"


@pytest.mark.parametrize("forms", ["logs", "csv", "charts", "csv traces"])
@with_scenario(simulated)
def test_instructions_have_their_counts_and_cycles(profile):
    assert profile.rows(COUNTS) == ALL_COUNTS


@pytest.mark.parametrize("forms", ["traces", "trace"])
@with_scenario(simulated)
def test_a_trace_alone_gives_counts_but_no_cycles(profile):
    assert profile.rows(COUNTS) == [(name, count, None) for name, count, _ in ALL_COUNTS]


@pytest.mark.parametrize(
    "forms", ["logs", "traces", "csv trace", "charts", "logs csv traces trace charts"]
)
@with_scenario(simulated)
def test_busy_time_is_a_union_and_each_wait_holds_its_own_pipe(profile):
    stalls = profile.rows("""
        SELECT pipe, cause, waits_for, flag_id, cycles FROM stalls
        WHERE cause <> 'other' ORDER BY ALL
    """)

    assert stalls == [
        ("mte2", "busy", None, None, 4500),
        ("scalar", "busy", None, None, 90),
        ("vec", "busy", None, None, 900),
        ("vec", "pipe_flag", "mte2", 0, 900),
        ("vec", "pipe_flag", "mte2", 1, 900),
    ]
    assert profile.column("SELECT cycles FROM launch_blocks") == [5859]


def random_work(seed):
    simulation, rng = Simulation(), random.Random(seed)
    for core in ("core0.veccore0", "core0.veccore1"):
        for offset in range(0, 800, 4):
            start = rng.randrange(3000)
            pipe = rng.choice(["VECTOR", "MTE2"])
            simulation.cores[core].run(
                offset + 1000 * (pipe == "MTE2"),
                pipe,
                "OP",
                start,
                start + rng.choice([0, 1, 9, 80]),
            )
    return simulation


@pytest.mark.parametrize("seed", [1, 2])
@with_scenario(lambda folder, seed: random_work(seed).write(folder, "logs"))
def test_busy_time_is_the_count_of_cycles_in_which_anything_ran(profile, seed):
    def busy(core, pipe):
        own = (each for each in core.executions if each.pipe == pipe)
        return len({tick for each in own for tick in range(each.start, each.end)})

    cores = random_work(seed).cores.values()
    held = """
        SELECT sum(held_cycles) FROM instructions GROUP BY core_name, pipe ORDER BY core_name, pipe
    """
    assert profile.column(held) == [busy(core, p) for core in cores for p in ("MTE2", "VECTOR")]


@pytest.mark.parametrize(
    ("forms", "assumed", "problems"),
    [
        ("csv", ("1800", "vendor_files"), ["cores_without_timeline"]),
        ("traces", ("1800", "vendor_files"), []),
        ("charts", ("1800", "vendor_files"), ["source_text_stored"]),
        ("logs", ("1850", "default"), ["frequency_assumed"]),
    ],
)
@with_scenario(simulated)
def test_the_frequency_follows_from_cycles_and_times(profile, assumed, problems):
    assert profile.assumed("core_mhz") == assumed
    assert profile.problems == problems


@with_scenario(
    lambda folder: simulated(folder, "logs csv"), lambda folder: simulated(folder, "csv")
)
def test_a_launch_is_named_and_timed_where_its_files_allow(profiles):
    launch = "SELECT kernel_name, kernel_type, duration_ns, is_simulated FROM launches"

    assert [profile.rows(launch) for profile in profiles] == [
        [("Add", "vector", 3255, True)],
        [("(unnamed)", "vector", None, True)],
    ]


@pytest.mark.parametrize(
    ("starts", "ends", "counts"),
    [
        pytest.param([10, 20], [30, 45], (2, 45), id="overlapping"),
        pytest.param([10, 50], [20, 28, 60], (2, 28), id="ends in parts"),
        pytest.param([10, 11, 50], [20, 60], (2, 19), id="starts in parts"),
        pytest.param([10, 50], [20, 29, 60], (1, 10), id="an end before its start"),
        pytest.param([10, 99_999_999], [20, 100_000_009], (2, 20), id="longer ticks"),
    ],
)
@with_scenario(lambda folder, starts, ends: logged(folder, map(line, starts), map(line, ends)))
def test_the_nth_start_goes_with_the_nth_end(profile, counts):
    assert profile.rows(COUNTS) == [("VADD", *counts)]


def overtaking(folder):
    def numbered(tick, number):
        return line(tick, f"RVECEX   : (Binary: 0x083dd2b8) (ID: {number:06}) SIMT_ADD  [warpId:1]")

    return logged(folder, [numbered(10, 7), numbered(12, 8)], [numbered(15, 8), numbered(40, 7)])


@with_scenario(overtaking)
def test_an_a5_pairs_by_id(profile):
    spans = profile.rows("SELECT pipe, name, start_cycle, cycles FROM pipe_spans ORDER BY ALL")

    assert spans == [("rvecex", "SIMT_ADD", 0, 30), ("rvecex", "SIMT_ADD", 2, 3)]


def of_a_310p(folder):
    wait = "(PC: 0x10cfa308) VEC0 IB ISSUE : (Binary: 0x40c20098) wait_event(pipe_type: L2, "
    wait += "tigger_pipe: VECTOR, event_id: 1)"
    starts = [f"[00000490]{wait}. poped from IQ 3", f"[00000500]{wait}. pop success 4"]
    return logged(folder, starts, [f"[00000504]{wait}"], "core0", prefix="_")


@with_scenario(of_a_310p)
def test_a_310p_spells_its_lines_another_way(profile):
    assert profile.rows("SELECT core, pipe, role, waits_for, cycles FROM instructions") == [
        ("core", "vec", "pipe_flag", "mte2", 4)
    ]


def in_parts(folder):
    logged(folder, [line(50)], [line(20)])
    (folder / "dump/core0.veccore0.instr_popped_log.1.dump").write_text(line(10) + "\r\n")
    (folder / "dump/core0.veccore0.instr_log.1.dump").write_text("\ufeff" + line(80))


@with_scenario(in_parts)
def test_the_parts_of_a_log_go_in_the_order_of_their_ticks(profile):
    assert profile.column("SELECT cycles FROM pipe_spans ORDER BY start_cycle") == [10, 30]
    assert profile.problems == ["frequency_assumed"]


def blocks_on_other_cores(folder):
    for physical, block in ((0, 0x11), (1, 0x5)):
        reads = [
            line(
                10, f"SCALAR   : (Binary: 0x02001880) MOV_XD_SPR  XD:X0={block:#x}, SPR:BLOCKID, "
            ),
            line(
                11, "SCALAR   : (Binary: 0x02c60880) MOV_XD_SPR  XD:X3=0, SPR:SUBBLOCKID, "
            ).replace("0x1000", "0x1004"),
            line(12, "SCALAR   : (Binary: 0x0210d900) MOV_SPR_XN  SPR:LPCNT, XN:X1=0x2, ").replace(
                "0x1000", "0x1008"
            ),
        ]
        logged(folder, reads, reads, f"core{physical}.veccore1")


@with_scenario(blocks_on_other_cores)
def test_a_core_is_named_after_its_block_and_marks_are_no_instructions(profile):
    cores = profile.rows("SELECT core_name, count(*) FROM instructions GROUP BY ALL ORDER BY ALL")

    assert cores == [("core17.veccore0", 2), ("core5.veccore0", 2)]


def with_a_hole(folder):
    ends = [line(15), "\0" * 40 + line(115)[40:], line(215), line(315)]
    logged(folder, map(line, (10, 110, 210, 310)), ends)
    logged(folder, [line(10)], [line(17)], "core1.veccore0")


@with_scenario(with_a_hole)
def test_a_damaged_line_costs_only_its_own_execution(profile):
    assert profile.rows(COUNTS) == [("VADD", 3, 15), ("VADD", 1, 7)]
    assert "log_damaged" in profile.problems
    assert profile.column("SELECT duration_ns FROM launches") == [None]
    assert profile.column("SELECT cycles FROM launch_blocks ORDER BY block_id") == [None, 7]
    assert profile.rows("FROM occupancy") == []


def two_cores(folder, block_dim):
    for core, end in (("core0.veccore0", 40), ("core0.veccore1", 20)):
        logged(folder, [line(10)], [line(end)], core)
    (folder / "dump/profile_subtask_log0.toml").write_text(f"block_dim = {block_dim}\n")


@pytest.mark.parametrize(("block_dim", "ratios"), [(2, [0.5, 0.5]), (8, [])])
@with_scenario(two_cores)
def test_imbalance_is_unknown_where_only_some_cores_were_kept(profile, ratios):
    assert profile.column("SELECT imbalance_ratio FROM occupancy") == ratios


def damaged(folder, name, keep):
    path = simulated(folder, "logs csv" if name.endswith("dump") else "csv traces") / name
    path.write_bytes(keep(path.read_bytes()))


@pytest.mark.parametrize(
    ("name", "keep", "code"),
    [
        (
            "dump/core0.veccore0.instr_log.dump",
            lambda data: data[: data.index(b"\n") + 20],
            "cut_record",
        ),
        ("dump/core0.veccore0.instr_log.dump", lambda data: b"", "logs_uneven"),
        ("simulator/core0.veccore0/trace.json", lambda data: data[:-200], "trace_cut_off"),
        ("simulator/core0.veccore0/trace.json", lambda data: b"\0" * 99, "file_unreadable"),
    ],
)
@with_scenario(damaged)
def test_a_damaged_timeline_leaves_the_counts_and_no_duration(profile, code):
    assert code in profile.problems
    assert profile.rows(COUNTS) == ALL_COUNTS
    assert profile.column("SELECT duration_ns FROM launches") == [None]


def half_of_both_logs(folder):
    for path in simulated(folder, "logs csv").glob("dump/*.dump"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:4]))


@with_scenario(half_of_both_logs)
def test_logs_that_are_shorter_than_the_counts_give_no_stalls(profile):
    assert "timeline_short" in profile.problems
    assert profile.rows("FROM stalls") == []


def with_a_trace_of_the_idle_core(folder):
    simulation = load_then_add()
    for core in ("core1.veccore0", "core1.veccore1"):
        simulation.cores[core].run(0, "SCALAR", "MOV_XD_IMM", 9000, 9900, "", 2)
    (simulation.write(folder, "csv", "traces") / "simulator/core0.veccore0/trace.json").unlink()


@with_scenario(with_a_trace_of_the_idle_core)
def test_idle_cores_do_not_speak_for_a_launch(profile):
    assert profile.column("SELECT DISTINCT block_id FROM stalls") == [1]
    assert profile.rows("FROM occupancy") == []
    assert profile.column("SELECT DISTINCT busy_cycles FROM source_lines") == [None]
    assert profile.column("SELECT status FROM findings WHERE rule = 'bounding_pipe'") == [
        "not_checked"
    ]


def several_kernels(folder):
    for seed, place in enumerate(["Add/0", "Add/1", "Mul/0"]):
        load_then_add(seed).write(folder / "OPPROF_1" / place, "csv", "traces")


@with_scenario(several_kernels)
def test_the_launches_of_several_kernels_are_one_capture(profile):
    launches = "SELECT kernel_name, execution_index, duration_ns FROM launches ORDER BY ALL"

    assert profile.rows(launches) == [("Add", 0, 3255), ("Add", 1, 3260), ("Mul", 0, 3265)]
    assert profile.column("SELECT input_format FROM captures") == ["trace+csv"]


@with_scenario(lambda folder: simulated(folder, "logs csv"))
def test_the_trace_has_an_arrow_from_each_flag_to_its_wait(profile, perfetto, assert_imports_whole):
    trace = profile.file("trace")
    arrows = """
        SELECT one.name, other.name, other.ts FROM flow
        JOIN slice AS one ON one.id = slice_out JOIN slice AS other ON other.id = slice_in
        ORDER BY 3
    """

    assert trace.name == "pipe_trace.json"
    assert_imports_whole(trace)
    assert perfetto(trace, arrows) == [("SET_FLAG", "released", at) for at in ("2004", "3004")]
    with pytest.raises(etl.LoadError, match="is opprof's export"):
        etl.load(trace, db=trace.with_suffix(".duckdb"))


def test_a_run_is_one_capture_when_its_logs_come_later(tmp_path):
    db = tmp_path / "profile.duckdb"
    simulation = load_then_add()
    simulation.cores["core1.veccore0"].run(0, "SCALAR", "MOV_XD_IMM", 9000, 9009)
    options = {"db": db, "core_id": "1", "soc_version": "Ascend910B3"}
    etl.load(simulation.write(tmp_path / "run", "csv", "traces"), **options)

    result = etl.load(simulation.write(tmp_path / "run", "logs"), **options)

    assert [loaded.status for loaded in result.captures] == ["replaced"]
    etl.load(tmp_path / "run/dump", **options)
    profile = Profile(db)
    assert profile.column("SELECT input_format FROM captures") == ["log+csv"]
    assert profile.rows("SELECT kernel_name, chip, duration_ns FROM launches") == [
        ("Add", "910B", 3255)
    ]
    assert profile.column(
        "SELECT core_name FROM instructions UNION SELECT core_name FROM pipe_spans"
    ) == ["core1.veccore0"]
    assert b"someone/secret" not in db.read_bytes()


def real_logs(folder):
    shutil.copytree(next(REAL.glob("*/dump")), folder / "dump", copy_function=shutil.copyfile)


@needs_cases
@with_scenario(real_logs)
def test_real_logs_give_the_vendors_counts_and_cycles_exactly(profile, assert_imports_whole):
    theirs = {
        (path.parent.name, int(row["addr"], 16), int(row["call_count"]), int(row["cycles"]))
        for path in REAL.glob("*/simulator/*/*_instr_exe.csv")
        if any(REAL.glob(f"*/dump/{path.parent.name}.*"))
        for row in csv.DictReader(path.read_text().splitlines())
    }
    ours = profile.rows("SELECT core_name, address, execution_count, cycles FROM instructions")
    busy = profile.rows("""
        SELECT pipe, cycles FROM stalls
        WHERE block_id = 0 AND core = 'vector' AND cause = 'busy' AND cycles > 1000 ORDER BY pipe
    """)

    assert set(ours) == theirs
    assert busy == [("mte2", 49_239), ("scalar", 22_931), ("vec", 44_544)]
    assert_imports_whole(profile.file("trace"))
