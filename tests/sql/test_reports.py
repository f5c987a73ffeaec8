"""The vendor's CSV layouts."""

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import one_kernel
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Tensor
from opprof.etl.writer.launcher import CollectiveTask
from tests.scenarios import with_scenario

NAMES = ["=SUM(A1)", "-2+3", "@cmd", 'a,"b"; DROP TABLE t', "矩阵\\\t</script>"]


def one_add(scenario):
    scenario.kernel("Add_1", 1000, 6000, op_type="Add", blocks=4, inputs=[Tensor((8, 2)), Tensor()])


@with_scenario(one_add)
def test_op_summary_byte_for_byte(profile):
    assert profile.file("op_summary").read_bytes().decode() == (
        "Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,"
        "Task Start Time(us),Task Duration(us),Task Wait Time(us),"
        "Block Num,Mix Block Num,HF32 Eligible,Input Shapes,"
        "Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats,Context ID\n"
        "0,4294967295,0,2,Add_1,Add,dynamic,AI_VECTOR_CORE,1800000000000001.000\t,6.000,0.000,4,0,NO,"
        '"""8,2;""",FLOAT16;FLOAT16,ND;ND,N/A,N/A,N/A,N/A\n'
    )


def three_streams():
    scenario = Scenario(Machine(device_ids=(0, 1)))
    scenario.kernel("a", 100, 50)
    scenario.kernel("b", 175, 100, scenario.task(stream=3))
    scenario.kernel("c", 200, 10)
    scenario.kernel("d", 900, 10, scenario.task(device=1))
    return scenario


@with_scenario(three_streams)
def test_the_wait_runs_across_streams_but_not_devices(profile):
    assert profile.report("op_summary", "Op Name", "Task Wait Time(us)") == [
        ("a", "0.000"),
        ("b", "0.025"),
        ("c", "0.000"),
        ("d", "0.000"),
    ]


def two_op_types(scenario):
    for start, op_type, duration in ((100, "Add", 1000), (2000, "Mul", 5000), (8000, "Add", 2000)):
        scenario.kernel(f"{op_type}_{start}", start, duration, op_type=op_type)


@with_scenario(two_op_types)
def test_op_statistic_shares_out_the_devices_time(profile):
    assert [",".join(row.values()) for row in profile.report("op_statistic")] == [
        "0,Mul,AI_VECTOR_CORE,1,5,5,5,5,62.5",
        "0,Add,AI_VECTOR_CORE,2,3,1,1.5,2,37.5",
    ]


@with_scenario(lambda: one_kernel(level=0))
def test_level_0_has_no_op_statistic(profile):
    assert profile.file("op_statistic") is None


def three_calls(scenario):
    scenario.host.call("aclrtFree", 0, 1000)
    scenario.host.call("aclrtFree", 2000, 7000)
    scenario.host.call("Tiling", 8000, 18_000)


@with_scenario(three_calls)
def test_api_statistic_is_in_byte_order_with_the_population_variance(profile):
    assert [",".join(row.values()) for row in profile.report("api_statistic")] == [
        "host,acl,Tiling,10,1,10,10,10,0",
        "host,acl,aclrtFree,6,2,3,1,5,4",
    ]


def three_collectives(scenario):
    hops = [
        CollectiveTask("Notify_Wait", 10, 90),
        CollectiveTask("Memcpy", 100, 400, size_bytes=800),
    ]
    scenario.collective("hcom_allReduce_", 1000, hops, rank=5, rank_count=8)
    scenario.collective("hcom_allGather_", 2000, hops, rank=5, rank_count=8)
    scenario.collective("hcom_allReduce_", 3000, hops, group="pair", rank=1)


@with_scenario(three_collectives)
def test_a_collective_is_one_row_and_its_tasks_are_none(profile):
    world, pair = (str(Scenario().files.hash(group))[-3:] for group in ("world", "pair"))

    assert profile.report("op_summary", "Op Name", "Task Type", "Task ID", "Task Duration(us)") == [
        (f"hcom_allReduce__{world}_0_1", "COMMUNICATION", "N/A", "0.490"),
        (f"hcom_allGather__{world}_1_1", "COMMUNICATION", "N/A", "0.490"),
        (f"hcom_allReduce__{pair}_0_1", "COMMUNICATION", "N/A", "0.490"),
    ]
    assert profile.report("communication_statistic", "OP Type", "Count", "Ratio(%)") == [
        ("hcom_allReduce_", "2", "66.667"),
        ("hcom_allGather_", "1", "33.333"),
    ]
    assert profile.file("task_time") is None
    assert profile.column("SELECT rank FROM captures") == [5]


def odd_names(scenario):
    for n, name in enumerate(NAMES):
        scenario.kernel(name, 100 + 100 * n, 10)
        scenario.host.call(name, 1000 + 10 * n, 1005 + 10 * n)


@with_scenario(odd_names)
def test_names_stay_text(profile):
    inert = ["'=SUM(A1)", "'-2+3", "'@cmd", *NAMES[3:]]

    assert profile.column("SELECT name FROM kernels ORDER BY start_ns") == NAMES
    assert profile.report("op_summary", "Op Name", "OP Type") == [(name, name) for name in inert]
    assert profile.report("task_time", "kernel_name") == [(f"{name}_kernel",) for name in inert]
    assert {name for (name,) in profile.report("op_statistic", "OP Type")} == set(inert)
    assert {name for (name,) in profile.report("api_statistic", "API Name")} == {*inert, "launch"}
    assert {*NAMES, *(f"AscendCL@{name}" for name in NAMES)} <= {
        event["name"] for event in profile.trace()
    }
