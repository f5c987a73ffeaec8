"""The graph, its critical path and its replay. Times are in microseconds."""

import random
from collections import Counter
from contextlib import closing

import pytest

from opprof import etl
from opprof.etl.analysis.predicting import predict
from opprof.etl.analysis.summarising import RunQueries
from opprof.etl.choice import Choice
from opprof.etl.engine.runners import Runner
from opprof.etl.replay.changes import Change
from opprof.etl.replay.replaying import Replay
from tests.core_rows import US, Run, core_rows
from tests.programs import COMPUTE, SIDE, Rank, all_reduce, join, step_time, steps
from tests.scenarios import case, with_scenario

pytestmark = pytest.mark.replays


def path(profile, step=2, by="cause"):
    query = f"""
        SELECT {by}, sum(duration_ns) / {US} FROM critical_path
        WHERE coalesce(step_id, {step}) = {step} GROUP BY ALL
    """
    return dict(profile.rows(query))


def predictions(profile, *scales):
    """The step as it is, and with each scale. They share one graph."""
    with profile.cursor() as connection:
        ids = profile.column("SELECT capture_id FROM captures")
        with closing(Replay(Runner(connection), ids, Choice())) as replay:
            job = replay.steps[0]["job_id"]
            changes = [[Change(*item) for item in scale.items()] for scale in ({}, *scales)]
            return [replay.changed({job: each}).step_ns[job] / US for each in changes]


def whatif(profile, *scale, replica=1, **choice):
    with profile.cursor() as connection:
        queries = RunQueries(connection, "", profile.folder.name, None, Choice(**choice))
        return predict(queries, [Change.parse(text) for text in scale], replica)


def extremes(prediction):
    return prediction.min_step_ns / US, prediction.max_step_ns / US


def assert_predicts(profile, program, *scales, **tolerance):
    truths = [step_time(program(Run(), scale)) for scale in ({}, *scales)]

    assert predictions(profile, *scales) == pytest.approx(truths, **tolerance or {"abs": 1})


def overlapping(run, scale=None):
    """The all-reduce of 300 is hidden behind the second kernel. Rank 1's clock is 40 ms ahead."""
    ranks = [Rank(run, number, scale, skew=40_000 * number) for number in range(2)]
    for _ in steps(ranks):
        for rank, duration in zip(ranks, (1000, 1200), strict=True):
            rank.kernel("First", duration)
        events = all_reduce(ranks, 300)
        for rank in ranks:
            rank.kernel("Second", 600)
        join(ranks, events)
        for rank in ranks:
            rank.kernel("Update", 100)
    return ranks


hidden_collective = core_rows(overlapping)


@with_scenario(hidden_collective)
def test_the_path_is_on_the_slower_rank_and_adds_up_to_the_step(profile):
    query = """
        SELECT end_ns - lag(end_ns) OVER (ORDER BY step_id) FROM steps
        WHERE device_key IN (SELECT device_key FROM devices WHERE rank = 1) ORDER BY step_id
    """

    assert path(profile) == {"sync": 5, "host": 10, "launch": 5, "kernel": 1900, "dispatch": 4}
    assert path(profile, by="rank") == {1: 1924}
    assert profile.column(query) == [None, 1924 * US, 1924 * US]
    assert profile.rows("SELECT step_id, step_ns, error_ratio FROM critical_steps ORDER BY 1") == [
        (2, 1924 * US, 0),
        (3, 1924 * US, 0),
    ]


@with_scenario(hidden_collective)
def test_an_op_has_its_time_on_the_path_beside_its_total(profile):
    assert profile.rows("""
        SELECT op, path_ns // 1000, total_ns // 1000, device_count FROM critical_ops
        WHERE step_id = 2 ORDER BY op
    """) == [
        ("First", 1200, 2200, 2),
        ("Second", 600, 1200, 2),
        ("Update", 100, 200, 2),
        ("all_reduce", 0, 600, 2),
    ]


@with_scenario(hidden_collective)
def test_hidden_work_gains_nothing_and_costs_once_it_sticks_out(profile):
    scales = [{"communication": 0.5}, {"rank:0": 0.5}, {"communication": 3}, {"rank:1": 0.5}]
    now, faster_links, faster_idler, *_ = predictions(profile, *scales)

    assert faster_links == faster_idler == now
    assert_predicts(profile, overlapping, *scales, {"op:Second": 0.5}, {"host": 30})


@with_scenario(hidden_collective)
def test_a_prediction_says_what_limits_the_job_then(profile):
    result = whatif(profile, "op:second=0")

    assert [(op.op, op.path_ns / US) for op in result.predicted_path.ops[:2]] == [
        ("First", 1200),
        ("all_reduce", 300),
    ]
    assert sum(each.path_ns for each in result.predicted_path.causes) == pytest.approx(
        result.predicted_step_ns
    )


@with_scenario(hidden_collective)
def test_without_a_change_those_that_gain_most_are_listed(profile):
    gains = [(g.key, g.at_stake_ns / US, round(g.gain_ns / US)) for g in whatif(profile).gains]

    # Half of Second would uncover the all-reduce. With rank 1 faster, rank 0 sets the pace.
    assert gains[:3] == [("op:First", 600, 600), ("op:Second", 300, 298), ("rank:1", 950, 200)]


def without_event_tasks(run, scale=None):
    """As in a GPU's trace."""
    (rank,) = ranks = [Rank(run, scale=scale)]
    rank.has_event_tasks = False
    for _ in steps(ranks):
        rank.kernel("First", 1000)
        rank.wait(SIDE, rank.record(COMPUTE))
        rank.kernel("Aside", 300, SIDE)
        rank.kernel("Second", 600)
        rank.wait(COMPUTE, rank.record(SIDE))
        rank.kernel("Update", 100)
    return ranks


@with_scenario(core_rows(without_event_tasks))
def test_a_call_shows_a_wait_that_no_task_does(profile):
    assert_predicts(profile, without_event_tasks, {"op:Aside": 3}, {"op:First": 0.5}, abs=2)


def launching(run, scale=None, syncs=True, duration=4):
    (rank,) = ranks = [Rank(run, scale=scale)]
    for _ in steps(ranks, count=4, syncs=syncs):
        rank.kernel("Long", 25)
        for _ in range(50):
            rank.kernel("Small", duration)
    return ranks


@with_scenario(core_rows(launching))
def test_kernels_gain_nothing_while_the_host_sets_the_pace(profile):
    assert (path(profile)["host"], path(profile)["kernel"]) == (pytest.approx(510, abs=1), 4)
    assert_predicts(profile, launching, {"op:Small": 0.5}, {"host": 0.2}, {"op:Small": 5}, abs=5)


@with_scenario(core_rows(lambda run: launching(run, syncs=False, duration=99)))
def test_a_hosts_lead_is_no_gain(profile):
    """It is ten times as quick as the device, and never waits for it."""
    result = whatif(profile, "op:*=0", steps=((4, 4),))

    assert (result.step_ns, result.predicted_step_ns) == pytest.approx(
        (5026 * US, 510 * US), abs=US
    )
    assert [cause.cause for cause in result.predicted_path.causes] == ["host"]


@core_rows
def full_queue(run):
    """The host needs 10 for a launch, and is held back once 1,000 kernels of 49 are waiting."""
    rank, starts = Rank(run), []
    for _ in steps([rank], syncs=False):
        for _ in range(800):
            if len(starts) >= 1000:
                rank.now = max(rank.now, starts[-1000] - 9)
            rank.kernel("Small", 49)
            starts.append(rank.ends[COMPUTE] - 49)


@with_scenario(full_queue)
def test_the_time_in_which_a_full_queue_holds_the_host_is_not_its_work(profile):
    assert predictions(profile, {"op:Small": 24 / 49}) == pytest.approx([800 * 50, 800 * 25])


@core_rows
def pytorch_threads(run):
    """Python asks for a kernel after 300, and autograd after 200 more. The queue needs 50 each."""
    rank = Rank(run)
    for _ in steps([rank]):
        asked = rank.now
        for thread, python, name in ((7, 300, "Forward"), (8, 200, "Backward")):
            asked += python
            rank.now = asked + 40
            task = rank.kernel(name, 100)
            requested_ns = rank.capture.start_ns + asked * US
            rank.capture.add(
                "task_requests", task_index=task, thread_id=thread, requested_ns=requested_ns
            )


@with_scenario(pytorch_threads)
def test_the_path_goes_through_pythons_threads_and_the_queue(profile):
    assert path(profile, by="thread_id") == {0: 5 + 50, 7: 300, 8: 200, None: 105}
    # Both threads wait for the sync, so a slower last kernel delays all of the next step.
    assert predictions(profile, {"op:Forward": 0.5}, {"op:Backward": 2}) == [660, 660, 760]


@core_rows
def two_workers(run):
    """Each has a thread and a stream, and waits for its own kernels. One needs 900 for its four."""
    rank = Rank(run)
    for step in range(3):
        rank.capture.marker("step", begin := 1000 * (step + 1))
        for thread, count, period in ((1, 4, 225), (2, 5, 200)):
            for at in range(begin + thread, begin + period * count, period):
                own = {"stream_id": thread, "thread_id": thread}
                rank.device.kernel(f"Op{thread}", period - 25, at=at + 5, launched=at, **own)
                rank.capture.call("sync", at + 1, at + period - 15, thread, "synchronize")


@with_scenario(two_workers)
def test_threads_that_run_side_by_side_do_not_wait_for_each_other(profile):
    assert path(profile, by="thread_id").keys() == {None, 2}
    assert predictions(profile, {"op:Op1": 0.5}) == pytest.approx([1000, 1000], abs=1)


@core_rows
def replayed_graph(run):
    """A graph runs A and B side by side. Its stream waits for it, and the host for the stream."""
    rank = Rank(run)
    for number in steps([rank]):
        start, launch = rank.launch(COMPUTE)
        rank.device.task("wait", 1, start, starts_replay=True, task_type="MODEL_EXECUTE", **launch)
        replayed = {"at": start + 2, "is_replay": True, "replay_number": number + 1}
        rank.device.kernel("A", 500, stream_id=10, **replayed)
        rank.device.kernel("B", 300, stream_id=11, **replayed)
        waits, launch = rank.launch(COMPUTE)
        rank.ends[COMPUTE] = start + 503
        rank.device.task("wait", start + 503 - waits, waits, task_type="NOTIFY_WAIT", **launch)
        rank.work(100)


@with_scenario(replayed_graph)
def test_a_graph_follows_its_launch_and_the_host_its_end(profile):
    assert predictions(profile, {"op:A": 0.2}, {"op:B": 0.5}, {"host": 2}) == pytest.approx(
        [523, 323, 523, 533], abs=2
    )


def waiting_for(rank, duration, **group):
    for _ in steps([rank]):
        rank.kernel("MatMul", 1000)
        start, launch = rank.launch(COMPUTE)
        rank.device.collective(duration, 100, at=start, launch=launch, **group)
        rank.ends[COMPUTE] = start + duration + 100


@with_scenario(core_rows(lambda run: waiting_for(Rank(run), 500, awaits=1)))
def test_a_rank_that_is_not_loaded_changes_with_the_job_and_not_with_another_rank(profile):
    scales = {"op:MatMul": 0.5}, {"rank:0": 0.5}, {"rank:0": 1.4}, {"rank:0": 1.7}

    assert path(profile)["absent_rank"] == 500
    assert predictions(profile, *scales) == [1621, 1121, 1621, 1621, 1821]
    # The other rank may run MatMul too, or it may be waiting for this one.
    assert extremes(whatif(profile, "op:MatMul=0.5")) == (871, 1121)
    assert extremes(whatif(profile, "rank:0=0.5")) == (1121, 1621)


@with_scenario(core_rows(lambda run: waiting_for(Rank(run), 500, tasks=False)))
def test_a_collective_that_may_be_waiting_promises_no_gain(profile):
    result = whatif(profile)

    assert path(profile)["unsplit_communication"] == 600
    assert extremes(whatif(profile, "communication=0.5")) == (1321, 1621)
    assert [gain.key for gain in result.gains if "communication" in gain.key] == []
    assert profile.column("""
        SELECT predicted_gain_ns FROM findings WHERE rule = 'exposed_communication'
    """) == [None]


@core_rows
def hidden_dependency(run):
    rank = Rank(run)
    for _ in steps([rank]):
        rank.kernel("Gather", 800, core_type="AI_CPU")
        rank.wait(COMPUTE, recorded=rank.ends[COMPUTE] + 200)
        rank.kernel("Add", 10)


@with_scenario(hidden_dependency)
def test_nothing_is_predicted_of_a_job_that_waits_for_something_unseen(profile):
    assert path(profile)["unexplained"] == 201
    assert profile.column("SELECT replayed_ns / 1000 FROM critical_steps") == [1032 - 201] * 2
    assert profile.column("SELECT DISTINCT predicted_gain_ns FROM findings") == [None]
    with pytest.raises(
        etl.CaptureError, match=r"step time of 831 µs, but the measured time is 1\.03 ms"
    ):
        whatif(profile, "op:Gather=0.5")


@core_rows
def kernels_alone(device):
    for at in (0, 150, 300):
        device.kernel("A", 100, at=at, queued_ns=None)


@with_scenario(kernels_alone)
def test_without_launches_and_steps_the_gaps_are_held_fixed_in_the_whole_capture(profile):
    result = whatif(profile, "op:A=0.5")

    assert path(profile) == {"kernel": 300, "gap": 100}
    assert (result.step_count, result.predicted_step_ns) == (0, 250 * US)
    assert "No launches were recorded" in result.held_fixed[0]
    assert whatif(profile, window=(140 * US, None)).step_ns == 260 * US
    with pytest.raises(etl.UsageError, match="no launches, so the host time cannot be scaled"):
        whatif(profile, "host=0.5")


@core_rows
def crossed(run):
    """Each rank runs the two groups' ops in another order, so one pair must be wrong."""
    for device, groups in zip(run.ranks(2), ("ab", "ba"), strict=True):
        place = {"group_rank": int(groups == "ba"), "launch": {"stream_id": 0}}
        for group in groups:
            device.kernel(stream_id=0)
            device.collective(0, 100, group_name=group, **place)


@with_scenario(crossed)
def test_dependencies_that_go_in_a_circle_are_broken(profile):
    assert sum(path(profile).values()) == 400
    assert predictions(profile, {"op:MatMul": 0.5})[0] == 400


@core_rows
def late_starter(run):
    """Rank 1's one step begins 300 later, so it is shorter. They end together."""
    ranks = [Rank(run, number) for number in range(2)]
    ranks[1].work(300)
    for _ in steps(ranks, count=1):
        for rank in ranks:
            rank.kernel("MatMul", 1000)
        join(ranks, all_reduce(ranks, 100))
        for rank in ranks:
            rank.kernel("Update", 400)


@with_scenario(late_starter)
def test_a_lone_step_ends_with_its_last_rank(profile):
    now, one_faster, both_faster = predictions(profile, {"rank:0": 0.5}, {"op:Update": 0.5})

    assert (one_faster, both_faster) == (now, now - 200)


@core_rows
def late_collector(run):
    """Rank 1 began to collect two steps after rank 0, and is the slower."""
    ranks = [Rank(run, number) for number in range(2)]
    for number in steps(ranks, count=12):
        if number == 2:
            rows = ranks[1].capture.rows
            rows.update({name: [] for name in rows.keys() & {"tasks", "calls", "collectives"}})
            rows.update(markers=rows["markers"][-1:], collective_tasks=[])
            rows["markers"][0]["marker_index"] = 0
        for rank, duration in zip(ranks, (500, 1000 + number**3 % 97), strict=True):
            rank.kernel("MatMul", duration)
        join(ranks, all_reduce(ranks, 100))


@with_scenario(late_collector)
def test_ranks_that_began_to_collect_at_different_steps_share_their_steps(profile):
    result = whatif(profile, "rank:1=0.5", steps=((6, 7),))

    assert profile.column("SELECT DISTINCT device_count FROM critical_ops") == [2]
    assert (result.replay_error_ratio, result.path.ranks[0].rank) == (0, 1)
    assert result.step_ns - result.predicted_step_ns == pytest.approx(525 * US, rel=0.05)


@core_rows
def long_server(run):
    """Of 22 steps with 1,000 tasks, every seventh is a prefill. Two decodes sample at length."""
    rank = Rank(run)
    for number in range(22):
        is_prefill = number % 7 == 3
        rank.capture.marker("step prefill" if is_prefill else "step decode", rank.now + 1)
        for _ in range(1000):
            rank.kernel("Attention" if is_prefill else "Gather", 49 if is_prefill else 19)
        rank.kernel("Sample", 8000 if number in (5, 12) else 0)
        rank.sync()
    rank.capture.step_marker = "step*"


@with_scenario(long_server)
def test_some_steps_of_each_kind_stand_for_a_long_capture(profile):
    now, faster_prefill, no_sampling = predictions(profile, {"op:Attention": 0.5}, {"op:Sample": 0})
    counts = Counter(profile.column("SELECT phase FROM critical_steps"))

    assert counts.keys() == {"prefill", "decode"} and counts.total() <= 10
    # The first step is not timed, but counts in the mix of phases.
    assert now == pytest.approx((19 * (20_020 + 16_000 / 18) + 3 * 50_020) / 22)
    assert now - faster_prefill == pytest.approx(3 * 24_500 / 22)
    assert now - no_sampling == pytest.approx(19 * 16_000 / 18 / 22)


@core_rows
def captured_twice(run):
    for later, count, duration in ((0, 3, 980), (10**6, 4, 1980)):
        rank = Rank(run, skew=later)
        for _ in steps([rank], count):
            rank.kernel("MatMul", duration)


@with_scenario(captured_twice)
def test_the_captures_of_one_process_are_taken_together(profile):
    result = whatif(profile, "op:MatMul=0.5")

    assert (result.device_count, result.step_ns) == (1, (2 * 1000 + 3 * 2000) / 5 * US)
    assert result.predicted_step_ns == pytest.approx(810 * US)


@core_rows
def two_replicas(run):
    for pid, duration in ((1, 980), (2, 1980)):
        rank = Rank(run, pid=pid)
        for _ in steps([rank]):
            rank.kernel("Sort", duration, core_type="AI_CPU")


@with_scenario(two_replicas)
def test_each_replica_has_its_own_gain(profile):
    gains = "SELECT predicted_gain_ns FROM findings WHERE rule = 'aicpu_fallback' ORDER BY 1"

    assert profile.column(gains) == [pytest.approx(ns * US, abs=5 * US) for ns in (980, 1980)]
    assert {whatif(profile, replica=n).step_ns for n in (1, 2)} == {1000 * US, 2000 * US}


@core_rows
def false_hope(run):
    """Gather has more time at stake, but runs beside MatMul."""
    rank = Rank(run)
    for _ in steps([rank]):
        rank.kernel("MatMul", 1000)
        rank.kernel("Gather", 900, SIDE, core_type="AI_CPU")
        rank.wait(COMPUTE, rank.record(SIDE))
        rank.kernel("Sort", 200, core_type="AI_CPU")


@with_scenario(false_hope)
def test_findings_are_ordered_by_their_predicted_gain(profile):
    assert profile.rows("""
        SELECT subject, at_stake_ns, predicted_gain_ns, predicted_change, severity
        FROM findings WHERE rule = 'aicpu_fallback' ORDER BY position
    """) == [
        ("Sort", 600 * US, 200 * US, "op:Sort=0", "medium"),
        ("Gather", 2700 * US, 0, "op:Gather=0", "low"),
    ]


def random_job(seed):
    def program(run, scale=None):
        chance = random.Random(seed)
        ranks = [Rank(run, n, scale, chance.randrange(10**5)) for n in range(chance.randint(2, 4))]
        layers = [
            (chance.choice("ABC"), chance.randint(20, 400), chance.random()) for _ in range(12)
        ]
        for _ in steps(ranks, count=4):
            for name, duration, luck in layers:
                for rank in ranks:
                    rank.work(300 * (luck > 0.9))
                    rank.kernel(name, duration + chance.randrange(60))
                if luck < 0.4:
                    events = all_reduce(ranks, duration)
                if luck < 0.2:
                    join(ranks, events)
            join(ranks, all_reduce(ranks, 50))
        return ranks

    return program


@pytest.mark.parametrize("seed", [case(core_rows(random_job(seed)), seed) for seed in range(4)])
def test_a_random_job_runs_as_predicted(profile, seed):
    keys = ["op:A", "op:B", "rank:0", "rank:1", "communication", "host"]
    scales = [{key: factor} for key in keys for factor in (0.3, 3)]
    lengths = "SELECT sum(duration_ns) = any_value(step_ns) FROM critical_path GROUP BY path_key"

    assert profile.column(lengths) == [True] * 3
    assert_predicts(profile, random_job(seed), *scales, rel=0.02)


def nonsense(seed):
    """Times and ids that follow no rule, as after damage."""

    def state(run):
        chance = random.Random(seed)

        def some(*values):
            return chance.choice(values)

        for device in run.ranks(chance.randint(1, 3)):
            capture = device.capture
            capture.step_marker = some("step", None)
            for _ in range(chance.randint(2, 40)):
                at, duration = chance.randrange(3000), some(0, 0, 5, 100, 2000)
                task = {"stream_id": some(0, 1, None), "launched": some(None, at - 50, at + 70, 0)}
                kind = some("kernel", "kernel", "WAIT", "RECORD", "collective", "sync", "step")
                if kind == "kernel":
                    index = device.kernel("A", duration, at=at, is_replay=some(0, 0, 1) > 0, **task)
                    asked = {"thread_id": some(0, 7), "requested_ns": capture.start_ns + at * 900}
                    capture.add("task_requests", task_index=index, **asked)
                elif kind == "collective":
                    group = {"group_name": some("a", "b"), "kind": some("all_reduce", "send")}
                    device.collective(duration, 10, at=at, launch=task, **group)
                elif kind == "sync":
                    capture.call("sync", at, at + duration, some(0, 7), "synchronize")
                elif kind == "step":
                    capture.marker("step", at)
                else:
                    device.task("wait", duration, at, task_type=kind, **task)

    return state


@with_scenario(*(core_rows(nonsense(seed)) for seed in range(100)))
def test_the_parts_add_up_whatever_the_records_say(profiles):
    query = """
        SELECT coalesce(sum(duration_ns), 0) = any_value(step.step_ns), min(duration_ns) > 0
        FROM critical_steps AS step LEFT JOIN critical_path USING (path_key)
        WHERE step.step_ns > 0 GROUP BY path_key
    """
    checks = [row for profile in profiles for row in profile.rows(query)]

    assert len(checks) > len(profiles) / 2
    assert set(checks) == {(True, True)}
