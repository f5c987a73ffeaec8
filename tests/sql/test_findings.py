"""Each rule finds its planted fault, leaves a healthy job alone, and says when it cannot look."""

import re

import pytest

from fixtures.faults import MIB, US, Worker, machine, meet, train
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.records import mstx
from opprof import etl
from opprof.etl.engine.catalogue import ROOT
from opprof.etl.engine.reference import reference_table
from opprof.etl.writer.launcher import Counts

RULES = {row["rule"] for row in reference_table("advice")}
AICPU = {"core": "AI_CPU", "counts": None}
VECTOR = {"core": "AI_VECTOR_CORE", "blocks": 40}
CUBE, VEC, SCALAR, MTE2 = 10, 8, 9, 12


def healthy():
    """With a little of everything that a rule looks at, and all that could be taken for a fault."""
    scenario = machine(2, pid=1)
    workers = [Worker(scenario, device) for device in (0, 1)]
    for _ in range(6):
        workers[0].copy(5, 4096)
        for worker in workers:
            worker.kernels(30).kernel("Tiny", 2, blocks=1)
            worker.kernel("Shape", 10, **AICPU)
            worker.kernel("GetNext", 100, **AICPU)
            worker.kernel("Driven", 100, **AICPU)
            worker.now -= 90
            worker.kernel("Driven", 100)
        meet(workers)
        for worker in workers:
            worker.call("aclrtSynchronizeDevice", worker.now - 100, worker.now + 5)
            worker.now += 300
    workers[0].call("aclopCompileAndExecute", 500, 600)
    scenario.device.reading(workers[0].now * US, 500)
    return scenario


def faulty():
    """A fault to a device."""
    scenario = machine(18, pid=2)
    on = [Worker(scenario, device) for device in range(18)]
    on[0].kernels(21, pause=50)
    on[1].kernels(2).call("aclrtMalloc", on[1].now + 10, on[1].now + 19_000)
    mstx(scenario, "load batch", on[1].now * US, (on[1].now + 19_500) * US)
    on[1].now += 20_000
    on[1].kernel()
    on[2].now = 50_000
    for _ in range(10):
        on[2].kernel()
        on[2].call("aclrtSynchronizeStream", on[2].now - 90, on[2].now + 5)
        on[2].now += 10
    on[3].kernels(9).kernel("Unique", 100, **AICPU)
    scenario.device.reading(1500 * US, 600, device=4)
    on[4].kernels(10)
    on[5].kernels(8).kernels(2, name="Narrow", blocks=5)
    on[6].kernel("Tail", blocks=21)
    on[7].kernel("Gather", counts=Counts(1000, [100, 0, 50, 0, 950, 300]), **VECTOR)
    on[8].kernel("Sparse", counts=Counts(1000, [200, 0, 300, 0, 400, 100]), **VECTOR)
    for _ in range(20):
        on[9].copy(10, 512)
        on[9].kernel(duration=30)
        on[10].all_reduce(0, 30, 1024, group="alone")
        on[10].kernel(duration=30)
    on[11].now = 70_000
    on[11].copy(8000, 4 * MIB)
    for _ in range(4):
        for worker in on[12:15]:
            worker.kernel(duration=600)
            worker.all_reduce(0, 500, link=500 if worker.device == 13 else 200, group="ring")
    train(scenario, (16, 17), lambda rank, step: 1500 if rank == 17 else 1000)
    return scenario


def waiting():
    """Small ops wait for a slow rank. The second group's slow rank is not in the capture."""
    scenario = machine(4, pid=5)
    on = [Worker(scenario, device) for device in range(4)]
    for _ in range(25):
        on[0].kernel(duration=100)
        on[1].kernel(duration=300)
        meet(on[:2], 5, size_bytes=1024)
        for worker in on[2:]:
            worker.kernel()
            worker.all_reduce(200, 5, group="three", rank_count=3)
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
        counts = {CUBE: 90_000, SCALAR: 1, MTE2: 1, **options.pop("counts", {})}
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


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    for scenario in (healthy, faulty, waiting, compiling_and_damaged, bare):
        scenario().write(folder / scenario.__name__ / "PROF_1")
    write_launches(folder / "operator/OPPROF_1", *launches())
    etl.load(sorted(folder.iterdir()), db=folder / "profile.duckdb", jobs=1)
    with etl.connect(folder / "profile.duckdb") as connection:
        result = connection.sql("FROM findings ORDER BY run, position")
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def having(findings, **values):
    return [row for row in findings if values.items() <= row.items()]


def test_a_healthy_job_has_no_finding_though_every_rule_that_can_has_looked(findings):
    assert {(row["rule"], row["status"]) for row in having(findings, run="healthy")} == {
        ("unbalanced_cores", "not_checked")
    }
    assert having(findings, run="operator", device_id=0, status="found") == []


PLANTED = [
    ("faulty", 0, "host_bound", None, 20 * 50, "20 times, 50.0 µs on average: 32%"),
    ("faulty", 1, "host_stall", None, 20_000, "mostly in aclrtMalloc, within load batch"),
    ("faulty", 2, "blocking_sync", "aclrtSynchronizeStream", 9 * 10, "9 times in 10 kernels"),
    ("faulty", 3, "aicpu_fallback", "Unique", 100, "10% of the kernels' time"),
    ("faulty", 4, "throttling", None, 5 * 40, "5 of 10 kernels ran at as little as 600 MHz"),
    ("faulty", 5, "idle_cores", "Narrow", 2 * 75, "5 blocks for 20 cores"),
    ("faulty", 6, "idle_cores", "Tail", 47.5, "21 blocks for 20 cores"),
    ("faulty", 7, "bounding_pipe", "Gather", 90, "mte2 on the vector cores, at 95%"),
    ("faulty", 8, "bounding_pipe", "Sparse", 80, "mte2 on the vector cores, at 40%"),
    ("faulty", 9, "small_transfers", "copies", 20 * 10, "512 bytes on average"),
    ("faulty", 10, "small_transfers", "communication ops", 20 * 30, "1.0 KiB on average"),
    ("faulty", 11, "slow_link", "host to device", 8000 - 0.7 * 4194.304, "0.5 GB/s"),
    ("faulty", 13, "slow_link", "HCCS with rank 14 of its group", 4 * 300, "16.8 GB/s"),
    ("faulty", 17, "slow_rank", "rank 17", 5 * 500, "last in 5 of 5 collectives"),
    ("operator", 1, "unbalanced_cores", "Op1", 99 - 46.75, "It ran block 0"),
    ("operator", 2, "idle_cores", "Op2", 80, "4 blocks for 20 cores"),
    ("operator", 3, "throttling", None, 50, "1000 MHz, against a rated 2000 MHz"),
    ("operator", 4, "bounding_pipe", "Op4", 90, "mte2 on the cube cores, at 90%"),
    ("operator", 5, "bounding_pipe", "Op5", 10, "vec on the vector cores, at 90%"),
    ("operator", 6, "bounding_pipe", "Op6", 90, "scalar on the cube cores, at 90%"),
]


@pytest.mark.parametrize(("run", "device", "rule", "subject", "at_stake_us", "words"), PLANTED)
def test_a_planted_fault_is_its_devices_only_finding(
    findings, run, device, rule, subject, at_stake_us, words
):
    (found,) = having(findings, run=run, device_id=device, status="found")

    assert (found["rule"], found["subject"]) == (rule, subject)
    assert found["at_stake_ns"] == pytest.approx(at_stake_us * US, rel=0.001)
    assert words in found["evidence"]


def test_the_peers_of_a_faulty_device_are_not_blamed(findings):
    blamed = {row["device_id"] for row in having(findings, run="faulty", status="found")}

    assert blamed == {device for run, device, *_ in PLANTED if run == "faulty"}


def test_waiting_is_no_small_transfer_and_an_absent_rank_no_sign_of_health(findings):
    found = having(findings, run="waiting", status="found")
    unchecked = having(findings, run="waiting", rule="slow_rank", status="not_checked")

    assert [(row["rule"], row["device_id"]) for row in found] == [("slow_rank", 1)]
    assert [row["device_id"] for row in unchecked] == [2, 3]
    assert "not in the run" in unchecked[0]["evidence"]


def test_each_pipe_has_its_own_advice(findings):
    pipes = having(findings, rule="bounding_pipe", status="found")

    assert {row["subject"]: row["title"] for row in pipes} == {
        "Gather": "Moving data bounds a kernel",
        "Sparse": "No pipe of a kernel is kept busy",
        "Op4": "Moving data bounds a kernel",
        "Op5": "The vector unit bounds a kernel",
        "Op6": "The scalar unit bounds a kernel",
    }


def test_lost_data_comes_first_and_compiling_is_found(findings):
    found = having(findings, run="compiling_and_damaged", status="found")

    assert [
        (row["rule"], row["subject"], row["severity"], row["at_stake_ns"]) for row in found
    ] == [
        ("data_loss", "launches_without_task", "high", None),
        ("data_loss", "unpaired_task_logs", "high", None),
        ("online_compilation", "aclopCompileAndExecuteV2", "low", 20 * 3 * US),
    ]
    assert found[0]["evidence"].startswith("PROF_1")


def test_a_rule_that_lacks_its_input_says_so(findings):
    def unchecked(run, device):
        rows = having(findings, run=run, device_id=device, status="not_checked")
        assert len({row["rule"] for row in rows}) == len(rows)
        return {row["rule"]: row["evidence"] for row in rows}

    can_look = {"data_loss", "host_bound", "host_stall", "aicpu_fallback"}
    on_launches = {"data_loss", "throttling", "idle_cores", "unbalanced_cores", "bounding_pipe"}

    assert set(unchecked("bare", 0)) == RULES - can_look
    assert "launches" in unchecked("bare", 1)["host_bound"]
    assert set(unchecked("bare", 2)) == RULES - {"data_loss"}
    assert set(unchecked("operator", 0)) == RULES - on_launches


def test_every_row_can_be_read_and_every_rule_has_fired(findings):
    assert all(row["title"] and row["evidence"] and row["advice"] for row in findings)
    assert all((row["severity"] is None) == (row["status"] == "not_checked") for row in findings)
    assert {row["rule"] for row in having(findings, status="found")} == RULES


def test_every_rule_has_advice_and_every_threshold_is_read():
    texts = {path.stem: path.read_text("utf-8") for path in (ROOT / "rules").rglob("*.sql")}
    everything = "".join(path.read_text("utf-8") for path in ROOT.rglob("*.sql"))
    read = {
        *re.findall(r"threshold\('(\w+)', '(\w+)'\)", everything),
        *((rule, n) for rule in RULES for n in re.findall(r"threshold\('(\w+)'\)", texts[rule])),
    }

    assert set(texts) - {"inputs"} == RULES
    assert {(row["rule"], row["name"]) for row in reference_table("thresholds")} == read
