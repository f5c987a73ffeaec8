"""The view `experiments`: what is timed, what a row is called, and what it is compared with."""

import pytest

from tests.core_rows import START_NS, US, core_rows, meet
from tests.scenarios import case, with_scenario

MINUTE = 60 * 10**9
TIMES = """
    SELECT per, call_count, warm_up_count, measured_count, p50_ns // 1000 FROM experiments
"""
RANKING = "SELECT experiment, best_experiment, to_best_ratio FROM experiments ORDER BY position"


def experiment(run, path, minute=None, device_id=0, **labels):
    """A process of its own, which by default begins a minute after the one before."""
    number = len(run.captures)
    start_ns = START_NS + (number if minute is None else minute) * MINUTE
    capture = run.capture(start_ns, pid=1 + number, end_ns=start_ns + 10**9)
    capture.path, capture.labels = path, labels
    for _ in range(device_id):
        capture.device(rank=None)
    return capture.device(rank=None)


def calls(device, name, *durations):
    for duration in durations:
        device.kernel(name, duration)


def measured(run, path, *launches, **columns):
    capture = run.operator_capture()
    capture.path = path
    for number, (name, us) in enumerate(launches):
        launch = {"kernel_name": name, "duration_ns": us and us * US, "offset_ns": number}
        capture.numbered("launches", "launch_number", device_id=0, **launch, **columns)


@core_rows
def slow_start(device):
    calls(device, "Randn", 5000, 5000)
    calls(device, "Mul", 30, 20, 10, 9, 10, 10, 11, 12, 10, 50)


@core_rows
def unfused(device):
    calls(device, "Cast", 70)
    for _ in range(10):
        calls(device, "Cast", 1)
        calls(device, "Mul", 10)
        calls(device, "Cast", 2)
    calls(device, "Equal", 40)


@core_rows
def no_loop(device):
    calls(device, "Fill", *[1] * 10)
    calls(device, "MatMul", 500)


@core_rows
def short_set_up(device):
    calls(device, "Rand", 3, 3, 3)
    calls(device, "Mul", *[9] * 5)


@core_rows
def loop_after_loop(device):
    calls(device, "Mul", *[10] * 5)
    calls(device, "MyMul", *[20] * 6)
    calls(device, "Mul", 10)


@core_rows
def stepped(device):
    device.capture.step_marker = "step"
    for duration in (90, 10, 10, 10):
        device.capture.marker("step", device.now)
        calls(device, "Mul", duration, duration)


@core_rows
def launches(run):
    measured(run, "v1", ("Fill", 1), ("Add", 30), ("Add", 10), ("Add", None), ("Add", 11))


@core_rows
def nothing_ran(device):
    pass


@pytest.mark.parametrize(
    "expected",
    [
        case(slow_start, ("launch", 1, 2, 8, 10)),
        case(unfused, ("iteration", 3, 1, 9, 13)),
        case(no_loop, ("capture", 11, 0, 1, 510)),
        case(short_set_up, ("capture", 8, 0, 1, 54)),
        case(loop_after_loop, ("capture", 12, 0, 1, 180)),
        case(stepped, ("step", 2, 1, 3, 20)),
        case(launches, ("launch", 1, 1, 2, 10)),
        case(nothing_ran, (None,) * 5),
    ],
)
def test_a_time_is_without_set_up_and_warm_up(profile, expected):
    assert profile.rows(TIMES) == [expected]


@core_rows
def versions_and_shapes(run):
    for name, us in {"torch_b10": 100, "torch_b2": 20, "custom_b10": 125, "custom_b2": 10}.items():
        calls(experiment(run, f"/me/mul/{name}/PROF_1_20260101000000000_A"), name[:5], us, us, us)
    calls(experiment(run, "/me/add/custom_b2/PROF_1_20260101000000000_A"), "Add", 1, 1, 1)


@with_scenario(versions_and_shapes)
def test_a_version_wins_only_against_the_same_op_and_shape(profile):
    assert profile.rows(RANKING) == [
        ("add/custom_b2", None, None),
        ("mul/custom_b2", "mul/custom_b2", 1),
        ("mul/custom_b10", "mul/torch_b10", 1.25),
        ("mul/torch_b2", "mul/custom_b2", 2),
        ("mul/torch_b10", "mul/torch_b10", 1),
    ]


def series(name, times):
    """Operator captures of one launch, by path. The kernel is Add, unless the path ends in Mul."""

    def state(run):
        for path, us in times.items():
            measured(run, path, ("Mul" if path.endswith("Mul") else "Add", us))

    state.__name__ = name
    return core_rows(state)


@core_rows
def labelled(run):
    for impl, model, us in (("tiled", "a", 10), ("plain", "a", 20), ("tiled", "b", 1)):
        calls(experiment(run, f"{impl}_{model}", impl=impl, model=model), "Add", us, us)


@core_rows
def shaped(run):
    for path, shape, us in (("v1", "8", 20), ("v2", "8", 10), ("v3", "2", 1), ("x", "4", 3)):
        experiment(run, path).shaped("Add", shape, shape, us)
    experiment(run, "y").shaped("Add", "4", "4", 2)


@core_rows
def free_words(run):
    for path, us in {"baseline": 22, "naive": 20, "pingpong": 9, "ub_reuse": 5}.items():
        experiment(run, path).shaped("Add", "8", "8", us)
    for path, us in {"causal_v1": 4, "causal_v2": 3, "full_v1": 1}.items():
        experiment(run, path).shaped("Attention", "8", "8", us)


@core_rows
def chips(run):
    for path, soc, us in (("v1", "B3", 20), ("v2", "B3", 10), ("v3", "B4", 1)):
        measured(run, path, ("Add", us), soc_version=soc)


@core_rows
def lost_tasks(run):
    for path, us in (("v1", 20), ("v2", 10), ("v3", 1)):
        device = experiment(run, path)
        calls(device, "Cast", us)
        calls(device, "Add", us)
    lost = {"measure": "launches_with_task", "found_count": 2, "total_count": 3}
    device.capture.add("coverage", device_id=0, **lost)


SUITE = {"v1/PROF_Add": 2, "v1/PROF_Mul": 8, "v2/PROF_Add": 1, "v2/PROF_Mul": 9}


@pytest.mark.parametrize(
    "winners",
    [
        case(series("remarks", {"baseline": 9, "v2_tile128": 5, "version_10": 7}), "v2_tile128"),
        case(series("sizes", {"n128": 1, "n256": 2, "llama": 3, "qwen": 4}), ""),
        case(
            series("models", {"v1_llama": 3, "v1_qwen": 1, "v2_llama": 2, "v2_qwen": 2}),
            "v1_qwen v2_llama",
        ),
        case(series("sized_remarks", {"v1_tokens128": 1, "v2_tokens4096": 9}), ""),
        case(series("sized_models", {"opt_13b": 1, "opt_66b": 4, "opt_1": 3, "opt_2": 2}), "opt_2"),
        case(series("one_folder", {"OPPROF_A": 1, "OPPROF_B": 2}), ""),
        case(series("unlike_repeats", {"v1/OPPROF_A": 1, "v1/OPPROF_B": 9, "v2/OPPROF_C": 5}), ""),
        case(series("suite", SUITE), "v1/PROF_Mul v2/PROF_Add"),
        case(labelled, "tiled_a"),
        case(shaped, "v2 y"),
        case(free_words, "causal_v2 ub_reuse"),
        case(chips, "v2"),
        case(lost_tasks, "v2"),
    ],
)
def test_who_is_called_the_fastest(profile, winners):
    query = "SELECT experiment FROM experiments WHERE experiment = best_experiment ORDER BY 1"

    assert [name for (name,) in profile.rows(query)] == winners.split()


COUNTED = ("read_main_memory_datas", "write_main_memory_datas", "vec_fops")


@core_rows
def other_work(run):
    for path, (us, *amounts) in {
        "counted/v1": (32000, 1e9, 1e8, 1e8),
        "counted/v2": (3200, 1e8, 1e8, 5e7),
        "counted/v3": (6, 256, 256, 0),
        "counted/v4": (1600, 5e7, 5e7, 2.5e7),
        "counted/v5": (160, 1e8, 1e8, 5e7),
    }.items():
        measured(run, path, ("Add", us), block_dim=1)
        for metric, value in zip(COUNTED, amounts, strict=True):
            block = {"launch_number": 0, "block_id": 0, "core": "vector"}
            run.captures[-1].add("block_metrics", metric=metric, value=value, **block)
    for path, us in {"timed/v1": 3000, "timed/v2": 300, "timed/v3": 2}.items():
        measured(run, path, ("Add", us))
    for path, keys, us in (("kv/v1", 8192, 80), ("kv/v2", 1024, 20)):
        experiment(run, path).shaped(f"Attn{us}", f"512,8;{keys},8;{keys},8", "512,8", us)
    for path, keys in (("kv/v3", 8192), ("kv/v4", 65536)):
        device = experiment(run, path)
        device.shaped(f"Scores{keys}", f"512,8;{keys},8", f"512,{keys}", 80)
        device.shaped(f"Sum{keys}", f"512,{keys};{keys},8", "512,8", 80)
    for path, read in (("tasks/v1", 1e9), ("tasks/v2", 1e3)):
        device = experiment(run, path)
        calls(device, "Add", 10)
        task = {"task_index": 0, "task_kind_id": 0, "device_id": 0, "core": "vector"}
        device.capture.add("metrics", metric="read_main_memory", value=read, **task)


@with_scenario(other_work)
def test_other_work_is_unranked_and_the_rest_of_its_group_is_not(profile):
    query = "SELECT experiment, to_best_ratio, differs_in FROM experiments"

    assert {name: ratio or sign for name, ratio, sign in profile.rows(query)} == {
        **{"counted/v1": 200, "counted/v2": 20, "counted/v5": 1},
        **{"counted/v3": "counts", "counted/v4": "counts"},
        **{"timed/v1": 10, "timed/v2": 1, "timed/v3": "time"},
        **{"kv/v1": 1, "kv/v2": "shapes", "kv/v3": 2, "kv/v4": "shapes"},
        **{"tasks/v1": "counts", "tasks/v2": "counts"},
    }


@core_rows
def close(run):
    for path, durations in {"v1": (10, 11, 12), "v2": (12, 12, 13), "v3": (13, 14, 15)}.items():
        device = experiment(run, path)
        calls(device, "Add", 99, *durations)
    device.pipes("Add", "vector", vec=20, mte2=75)


@with_scenario(close)
def test_times_whose_middle_halves_meet_are_tied(profile):
    query = "SELECT is_tied, spread_ratio, busiest_pipe FROM experiments ORDER BY position"

    assert profile.rows(query) == [
        (None, 2 / 11, None),
        (True, 1 / 12, None),
        (False, 2 / 14, "mte2"),
    ]


def side_by_side(name, *paths, op_count=1):
    def state(run):
        for number, path in enumerate(paths):
            device = experiment(run, path, minute=0, device_id=number)
            for op in range(op_count):
                calls(device, f"Op{op}", 1, 1)

    state.__name__ = name
    return core_rows(state)


@core_rows
def two_ranks(run):
    meet(run.ranks(2))


@core_rows
def ranks_of_one_kernel(run):
    for path in ("a", "b"):
        measured(run, path, (path, 1), communication="MC2")


@pytest.mark.parametrize(
    "count",
    [
        case(side_by_side("own_folders", "v1/PROF_1", "v2/PROF_2"), 2),
        case(side_by_side("one_folder", "job/PROF_1", "job/PROF_2"), 0),
        case(side_by_side("models", "a/PROF_1", "b/PROF_2", op_count=17), 0),
        case(two_ranks, 0),
        case(ranks_of_one_kernel, 0),
    ],
)
def test_the_ranks_of_a_job_are_no_experiments(profile, count):
    assert profile.rows("SELECT count(*) FROM experiments") == [(count,)]


STAMPED = {
    "OPPROF_20260713154525_AB": "2026-07-13 15:45:25",
    "PROF_000001_20260716091948569_AB": "2026-07-16 09:19:48.569",
    "host_12_20260716091948569_ascend_pt/ASCEND_PROFILER_OUTPUT": "2026-07-16 09:19:48.569",
    "OPPROF_20260230154525_AB": None,
    "OPPROF_20260713154561_AB": None,
    "v20260713154525": None,
}
stamped = series("stamped", dict.fromkeys(STAMPED, 1))


@with_scenario(stamped)
def test_without_a_clock_the_time_is_that_in_the_name(profile):
    assert dict(profile.rows("SELECT path, captured_at::VARCHAR FROM captures")) == STAMPED
