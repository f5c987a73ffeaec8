"""Each rule finds its planted fault, leaves a healthy job alone, and says when it cannot look.

Times are in microseconds.
"""

import re

import pytest

from fixtures import faults
from fixtures.faults import Worker, machine
from fixtures.operator_launch import Launch
from opprof.etl.engine.catalogue import ROOT, default_catalogue
from opprof.etl.engine.reference import reference_table
from opprof.etl.writer.launcher import Counts
from tests.core_rows import MIB, US, core_rows, meet
from tests.parallel_jobs import product
from tests.scenarios import case, with_scenario

pytestmark = pytest.mark.replays

RULES = {row["rule"] for row in reference_table("advice")}
COLUMNS = "rule, device_id, status, severity, title, subject, evidence, at_stake_ns, advice"
BROAD = {"exposed_communication", "exposed_copies"}
"""These only say where the time went, so they come along with a fault."""
TESTED_APART = {
    *("idle_device", "unexplained_idle", "pipeline_bubble"),
    *("unbalanced_stages", "unbalanced_experts", "unbalanced_work"),
}
"""In test_causes.py and test_blame.py."""
CUBE, VEC, SCALAR, MTE2 = 10, 8, 9, 12


def findings(profile, **values):
    """The rows that have these values, as dicts."""
    rows = profile.rows(f"SELECT {COLUMNS} FROM findings ORDER BY position")
    rows = [dict(zip(COLUMNS.split(", "), row, strict=True)) for row in rows]
    return [row for row in rows if values.items() <= row.items()]


def faults_found(profile, **values):
    return [row for row in findings(profile, status="found", **values) if row["rule"] not in BROAD]


@core_rows
def healthy(capture):
    """With a little of everything that a rule looks at, and all that could be taken for a fault."""
    devices = capture.devices(2)
    for _ in range(6):
        devices[0].copy(5, size_bytes=4096)
        for device in devices:
            device.kernels(30)
            device.kernel("Tiny", 2, block_count=1)
            device.kernel("Shape", 10, "AI_CPU")
            device.kernel("GetNext", 100, "AI_CPU")
            device.kernel("Driven", 100, "AI_CPU")
            device.kernel("Driven", 100, at=device.now - 90)
        meet(devices)
        for device in devices:
            sync = {"thread": device.id, "role": "synchronize"}
            capture.call("aclrtSynchronizeDevice", device.now - 100, device.now + 5, **sync)
            device.now += 300
    capture.call("aclopCompileAndExecute", 500, 600, role="compile")
    for device in devices:
        device.pipes("MatMul", cube=90, mte2=50)
        device.frequency(1000)
    devices[0].frequency(500, at=devices[0].now)


@core_rows
def pauses(device):
    device.kernels(21, pause=50)


@core_rows
def stall(device):
    device.kernel(at=1000, duration=200)
    device.capture.marker("load batch", 1200, 20_700)
    device.capture.call("aclrtMalloc", 1210, 20_200)
    device.kernel(at=21_200)


@core_rows
def syncs(device):
    for _ in range(10):
        device.kernel()
        span = device.now - 90, device.now + 5
        device.capture.call("aclrtSynchronizeStream", *span, role="synchronize")
        device.now += 10


@core_rows
def compiles(device):
    for _ in range(20):
        device.capture.call("aclopCompile", device.now - 4, device.now - 1, role="compile")
        device.kernels(1, pause=5)


@core_rows
def on_the_ai_cpu(device):
    device.kernels(9)
    device.kernel("Unique", 100, "AI_CPU")


@core_rows
def slowed(device):
    device.frequency(1000)
    device.kernels(5)
    device.frequency(600, at=device.now)
    device.kernels(5)


@core_rows
def few_blocks(device):
    device.kernels(8)
    device.kernels(2, name="Narrow", block_count=5)


@core_rows
def one_block_too_many(device):
    device.kernel("Tail", block_count=21)


@core_rows
def busy_loading(device):
    device.kernel("Gather", core_type="AI_VECTOR_CORE", block_count=40)
    device.pipes("Gather", core="vector", vec=10, scalar=5, mte2=95, mte3=30)


@core_rows
def no_busy_pipe(device):
    device.kernel("Sparse", core_type="AI_VECTOR_CORE", block_count=40)
    device.pipes("Sparse", core="vector", vec=20, scalar=30, mte2=40, mte3=10)


@core_rows
def small_copies(device):
    for _ in range(20):
        device.copy(10, size_bytes=512)
        device.kernel(duration=30)


@core_rows
def small_collectives(device):
    for _ in range(20):
        device.collective(wait=0, transfer=30, size_bytes=1024)
        device.kernel(duration=30)


@core_rows
def slow_copy(device):
    device.copy(8000, size_bytes=4 * MIB)


@core_rows
def slow_ring(capture):
    devices = capture.devices(3)
    for _ in range(4):
        for device, link in zip(devices, (200, 500, 200), strict=True):
            device.kernel(duration=600)
            device.collective(wait=0, transfer=500, link=link, group_rank=device.id, rank_count=3)


@core_rows
def late_rank(capture):
    early, late = capture.devices(2)
    for _ in range(6):
        early.kernel(duration=1000)
        late.kernel(duration=1500)
        meet([early, late])


@core_rows
def spelled_out_norm(device):
    device.kernels(4)
    for op in ("Cast", "Pows", "ReduceMean", "Add", "Rsqrt", "Mul", "Cast", "Mul"):
        device.kernel(op, 10)


@core_rows
def odd_rows(device):
    product(device, 100)
    device.shaped("MatMul", "1024,500;500,512", "1024,512", 500)


@core_rows
def retried(device):
    device.kernel(duration=2000)
    device.collective(wait=0, transfer=200, is_retried=True)


@core_rows
def timed_out(capture):
    devices = capture.devices(2)
    for device in devices:
        device.kernel(duration=50_000_000)
    devices[1].collective(0, 4_200_000, group_rank=1, tasks=False)
    devices[0].collective(0, 4_200_000, tasks={"transport": "RDMA"})


@core_rows
def churning(device):
    for _ in range(6):
        device.kernels(1, pause=9)
        device.capture.call("aclrtMalloc", device.now - 9, device.now - 6)
        device.capture.call("aclrtFree", device.now - 5, device.now - 3)


@core_rows
def silent_rank(run):
    run.capture(world_size=8).device().kernel()


@core_rows
def one_slow_core(run):
    capture, kernel = run.operator_capture(), {"kernel_name": "Op", "device_id": 0}
    capture.add("launches", launch_number=1, duration_ns=90 * US, core_mhz=1000, **kernel)
    for block_id, cycles in enumerate([30_000, 90_000, 30_000]):
        capture.add("core_loads", launch_number=1, block_id=block_id, core="cube", cycles=cycles)


@core_rows
def truncated(device):
    device.kernel()
    device.capture.add("issues", severity="data_loss", code="cut", message="It ends early.")


# What a source makes of its records, and only a rule shows, is tested from bytes.


def recorded_job():
    scenario = machine(2)
    workers = [Worker(scenario, device) for device in (0, 1)]
    for _ in range(6):
        faults.meet([worker.kernels(30) for worker in workers])
    scenario.host.call("aclrtMalloc", 100, 200)
    return scenario


def recorded_faults():
    """A fault to a device: syncs, a reading of the frequency, counters, and a copy's details."""
    scenario = machine(4)
    on = [Worker(scenario, device) for device in range(4)]
    for _ in range(10):
        on[0].kernel()
        on[0].call("aclrtSynchronizeStream", on[0].now - 90, on[0].now + 5)
        on[0].now += 10
    scenario.device.reading(1500 * US, 600, device=1)
    on[1].kernels(10)
    vector = {"core": "AI_VECTOR_CORE", "blocks": 40}
    on[2].kernel("Gather", counts=Counts(1000, [100, 0, 50, 0, 950, 300]), **vector)
    on[3].copy(8000, 4 * MIB)
    return scenario


def compiling_and_damaged():
    scenario = machine(1, pid=3)
    worker = Worker(scenario, 0)
    for _ in range(20):
        worker.call("aclopCompileAndExecuteV2", worker.now - 4, worker.now - 1)
        worker.kernels(1, pause=5)
    for _ in range(3):
        scenario.device.run(scenario.task(), worker.now * US, None)
    for index in range(12):
        scenario.launch("NeverRan", (worker.now + index) * US, scenario.task(stream=3))
    return scenario


def bare():
    """Level 0, with impossible counters. One device's tasks have no launch; one ran nothing."""
    scenario = machine(3, pid=4, level=0)
    scenario.device.reading(1, 0)
    worker = Worker(scenario, 0).kernels(3, counts=Counts(10**12))
    worker.all_reduce(0, 100)
    for _ in range(20):
        task = scenario.task()
        worker.host.submit(task, worker.now * US - 5, "MEMCPY_ASYNC")
        scenario.device.run(task, worker.now * US, (worker.now + 10) * US, "SDMA_SQE")
        worker.now += 10
    for start in range(1000, 20_000, 1000):
        scenario.execute(scenario.task(device=1), start * US, 100 * US)
    return scenario


def launches():
    def launch(device, **options):
        counts = dict.fromkeys(range(1, 2048), 0) | {CUBE: 90_000, **options.pop("counts", {})}
        usual = {"kernel_type": "cube", "block_dim": 20, "cycles": 99_000, "duration_ns": 100_000}
        return Launch(f"Op{device}", device_id=device, counts=counts, **usual | options)

    return [
        launch(0),
        launch(1, cycles=[99_000] + [44_000] * 19, counts={CUBE: 44_000}),
        launch(2, block_dim=4),
        launch(3, info={"Rated Freq": "2000"}),
        launch(4, counts={CUBE: 9900, MTE2: 89_100}),
        launch(5, kernel_type="vector", block_dim=40, counts={VEC: 89_100}),
        launch(6, counts={CUBE: 9900, SCALAR: 89_100}),
    ]


@with_scenario(healthy, recorded_job)
def test_a_healthy_job_has_no_finding_though_every_rule_that_can_has_looked(profiles):
    for profile in profiles:
        assert {(row["rule"], row["status"]) for row in findings(profile)} <= {
            ("unaligned_shapes", "not_checked")
        }


@with_scenario(launches)
def test_a_healthy_launch_has_no_finding(profile):
    assert findings(profile, device_id=0, status="found") == []


STATED = [
    (pauses, 0, "host_bound", None, 20 * 50, "20 times, for 50.0 µs on average. This is 32%"),
    (stall, 0, "host_stall", None, 20_000, "in aclrtMalloc. The stall occurred within load batch"),
    (syncs, 0, "blocking_sync", "aclrtSynchronizeStream", 9 * 10, "9 times while 10 kernels"),
    (compiles, 0, "online_compilation", "aclopCompile", 20 * 3, "in 20 API calls"),
    (on_the_ai_cpu, 0, "aicpu_fallback", "Unique", 100, "10% of the kernel time"),
    (
        slowed,
        0,
        "throttling",
        None,
        5 * 40,
        "5 of 10 kernels ran at a reduced AI Core frequency, as low as 600 MHz",
    ),
    (few_blocks, 0, "idle_cores", "Narrow", 2 * 75, "5 blocks on 20 cores"),
    (one_block_too_many, 0, "idle_cores", "Tail", 47.5, "21 blocks on 20 cores"),
    (
        busy_loading,
        0,
        "bounding_pipe",
        "Gather",
        90,
        "mte2 on the vector cores. This pipe is busy in 95%",
    ),
    (
        no_busy_pipe,
        0,
        "bounding_pipe",
        "Sparse",
        80,
        "mte2 on the vector cores. This pipe is busy in 40%",
    ),
    (small_copies, 0, "small_transfers", "copies", 20 * 10, "512 bytes on average"),
    (small_collectives, 0, "small_transfers", "communication ops", 20 * 30, "1.0 KiB on average"),
    (slow_copy, 0, "slow_link", "host to device", 8000 - 0.7 * 4194.304, "0.5 GB/s"),
    (slow_ring, 1, "slow_link", "HCCS with rank 2 of its group", 4 * 300, "16.8 GB/s"),
    (late_rank, 1, "slow_rank", "rank 1", 5 * 500, "last in 5 of 5 collectives"),
    (spelled_out_norm, 0, "fusible_ops", "rms_norm", 50, "Pows, ReduceMean, Add, Rsqrt, Mul, Mul"),
    (odd_rows, 0, "unaligned_shapes", "MatMul", 500 - 100 * 500 / 512, "500 elements"),
    (retried, 0, "retransmission", None, 200, "HCCL retried 1 collective"),
    (timed_out, 0, "retransmission", None, 4_200_000, "as long as the RDMA timeout"),
    (churning, 0, "allocator_churn", None, 5 * 5, "freed memory 5 times"),
    (silent_rank, 0, "no_communication", None, None, "The job has 8 ranks"),
    (one_slow_core, 0, "unbalanced_cores", "Op", 90 - 50, "This core ran block 1"),
    (truncated, None, "data_loss", "cut", None, "It ends early."),
]
RECORDED = [
    (recorded_faults, 0, "blocking_sync", "aclrtSynchronizeStream", 9 * 10, "9 times while 10"),
    (
        recorded_faults,
        1,
        "throttling",
        None,
        5 * 40,
        "5 of 10 kernels ran at a reduced AI Core frequency, as low as 600",
    ),
    (
        recorded_faults,
        2,
        "bounding_pipe",
        "Gather",
        90,
        "mte2 on the vector cores. This pipe is busy in 95%",
    ),
    (recorded_faults, 3, "slow_link", "host to device", 8000 - 0.7 * 4194.304, "0.5 GB/s"),
    (launches, 1, "unbalanced_cores", "Op1", 99 - 46.75, "This core ran block 0"),
    (launches, 2, "idle_cores", "Op2", 80, "4 blocks on 20 cores"),
    (launches, 3, "throttling", None, 50, "1000 MHz. The rated frequency is 2000 MHz"),
    (launches, 4, "bounding_pipe", "Op4", 90, "mte2 on the cube cores. This pipe is busy in 90%"),
    (launches, 5, "bounding_pipe", "Op5", 10, "vec on the vector cores. This pipe is busy in 90%"),
    (launches, 6, "bounding_pipe", "Op6", 90, "scalar on the cube cores. This pipe is busy in 90%"),
]
FAULTY = list({id(scenario): scenario for scenario, *_ in STATED + RECORDED}.values())


@pytest.mark.parametrize(
    ("device", "rule", "subject", "at_stake", "words"), [case(*row) for row in STATED + RECORDED]
)
def test_a_planted_fault_is_its_devices_only_finding(
    profile, device, rule, subject, at_stake, words
):
    (found,) = faults_found(profile, device_id=device)

    assert (found["rule"], found["subject"]) == (rule, subject)
    assert found["at_stake_ns"] == (at_stake and pytest.approx(at_stake * US, rel=0.001))
    assert words in found["evidence"]


@with_scenario(*FAULTY)
def test_the_peers_of_a_faulty_device_are_not_blamed(profiles):
    for scenario, profile in zip(FAULTY, profiles, strict=True):
        blamed = {row["device_id"] for row in faults_found(profile)}

        assert blamed == {device for each, device, *_ in STATED + RECORDED if each is scenario}


@pytest.mark.parametrize("rule", [case(scenario, rule) for scenario, _, rule, *_ in STATED])
def test_a_rule_runs_alone_and_has_the_columns_that_findings_reads(profile, rule):
    needed = {"capture_id", "device_id", "evidence"}
    optional = {"subject", "at_stake_ns", "at_stake_ratio", "severity", "variant", "lack"}

    (alone,) = (row for row in profile.rule(rule) if row.get("lack") is None)
    (found,) = faults_found(profile)

    # `findings` joins the rules by name, so it would pass over a misspelt column in silence.
    assert needed <= alone.keys() <= needed | optional
    assert alone.keys() & {"at_stake_ns", "severity"}
    for column in ("device_id", "subject", "evidence"):
        assert alone.get(column) == found[column]


@core_rows
def waiting(capture):
    """Small ops wait for a slow rank. The second group's slow rank is not in the capture."""
    early, late, *others = capture.devices(4)
    for _ in range(25):
        early.kernel(duration=100)
        late.kernel(duration=300)
        meet([early, late], transfer=5, size_bytes=1024)
        for place, device in enumerate(others):
            device.kernel()
            device.collective(200, 5, group_name="three", group_rank=place, rank_count=3)


@with_scenario(waiting)
def test_waiting_is_no_small_transfer_and_an_absent_rank_no_sign_of_health(profile):
    found = faults_found(profile)
    unchecked = findings(profile, rule="slow_rank", status="not_checked")

    assert [(row["rule"], row["device_id"]) for row in found] == [("slow_rank", 1)]
    assert [row["device_id"] for row in unchecked] == [2, 3]
    assert "not in the run" in unchecked[0]["evidence"]


@with_scenario(busy_loading, no_busy_pipe, launches)
def test_each_pipe_has_its_own_advice(profiles):
    pipes = [row for p in profiles for row in findings(p, rule="bounding_pipe", status="found")]

    assert {row["subject"]: row["title"] for row in pipes} == {
        "Gather": "A kernel is memory-bound",
        "Sparse": "A kernel has low utilization on all pipes",
        "Op4": "A kernel is memory-bound",
        "Op5": "The Vector unit is the bottleneck of a kernel",
        "Op6": "The Scalar unit is the bottleneck of a kernel",
    }


@with_scenario(busy_loading, no_busy_pipe)
def test_nobody_is_told_to_rewrite_the_vendors_kernel(profiles):
    built_in, unknown = (findings(p, rule="bounding_pipe")[0]["advice"] for p in profiles)

    assert built_in.startswith("This is a built-in CANN operator, so change its inputs")
    assert unknown.startswith("If this is your own kernel")


@with_scenario(compiling_and_damaged)
def test_lost_data_comes_first_and_compiling_is_found(profile):
    found = findings(profile, status="found")

    assert [
        (row["rule"], row["subject"], row["severity"], row["at_stake_ns"]) for row in found
    ] == [
        ("data_loss", "launches_without_task", "high", None),
        ("data_loss", "unpaired_task_logs", "high", None),
        ("online_compilation", "aclopCompileAndExecuteV2", "low", 20 * 3 * US),
    ]
    assert found[0]["evidence"].startswith(profile.folder.name)


@with_scenario(bare, launches)
def test_a_rule_that_lacks_its_input_says_so(profiles):
    def unchecked(profile, device):
        rows = findings(profile, device_id=device, status="not_checked")
        assert len({row["rule"] for row in rows}) == len(rows)
        return {row["rule"]: row["evidence"] for row in rows}

    level_0, operator = profiles

    assert set(unchecked(level_0, 0)) == {
        *("blocking_sync", "online_compilation", "allocator_churn", "throttling", "idle_cores"),
        *("bounding_pipe", "unaligned_shapes", "small_transfers", "slow_link", "slow_rank"),
    }
    assert "launches" in unchecked(level_0, 1)["host_bound"]
    assert {"host_bound", "aicpu_fallback", "idle_device"} <= set(unchecked(level_0, 2))
    # Nothing that needs a timeline or other ranks can apply to a kernel that was measured alone.
    assert unchecked(operator, 0) == {}
    assert "slow_rank" not in unchecked(level_0, 1)


@core_rows
def no_calls(capture):
    capture.capabilities.remove("calls")
    capture.device().kernel()


@core_rows
def no_work(device):
    device.task("wait", 100)


@core_rows
def no_kernels(device):
    device.copy(100)


@core_rows
def no_launches(device):
    device.kernels(2, pause=50, queued_ns=None)


@core_rows
def no_details(device):
    device.kernel(core_type=None, block_count=None)


@core_rows
def unknown_chip(capture):
    capture.device(cube_core_count=None, vector_core_count=None).kernel()


@core_rows
def only_tables(capture):
    capture.capabilities |= {"lacks_host", "lacks_raw_data"}
    capture.device().kernel()


LACKING = {
    "copies": only_tables,
    "losses": only_tables,
    "shapes": no_details,
    "calls": no_calls,
    "work": no_work,
    "kernels": no_kernels,
    "launches": no_launches,
    "core_types": no_details,
    "block_counts": no_details,
    "frequency": no_details,
    "core_count": unknown_chip,
}


@pytest.mark.parametrize(
    ("rule", "lack"),
    [
        case(LACKING[lack], rule.name.removeprefix("rules."), lack)
        for rule in default_catalogue().headers("rules")
        for lack in rule.requires
        if "communication" not in rule.applies
    ],
)
def test_a_rule_is_not_checked_without_what_it_requires(profile, rule, lack):
    (told,) = (row for row in reference_table("lacks") if row["lack"] == lack)

    assert [
        (row["status"], row["evidence"], row["advice"]) for row in findings(profile, rule=rule)
    ] == [("not_checked", told["evidence"], told["advice"])]


@with_scenario(*FAULTY, *LACKING.values(), healthy, waiting, compiling_and_damaged, bare)
def test_every_row_can_be_read_and_every_rule_has_fired(profiles):
    rows = [row for profile in profiles for row in findings(profile)]

    assert all(row["title"] and row["evidence"] and row["advice"] for row in rows)
    assert all((row["severity"] is None) == (row["status"] == "not_checked") for row in rows)
    assert {row["rule"] for row in rows if row["status"] == "found"} | TESTED_APART == RULES


def test_every_rule_has_advice_and_every_threshold_is_read():
    paths = [*ROOT.rglob("*.sql"), *ROOT.parent.glob("etl/**/*.py")]
    everything = "".join(path.read_text("utf-8") for path in paths).replace('"', "'")
    read = set(re.findall(r"threshold\(\s*'(\w+)',\s*'(\w+)'\s*\)", everything))
    read |= set(re.findall(r"fixed\('(\w+)\.(\w+)'\)", everything))

    assert {path.stem for path in (ROOT / "rules").rglob("*.sql")} == RULES
    assert {(row["rule"], row["name"]) for row in reference_table("thresholds")} == read
