"""Steps that nothing marks, their layers and their phases. Times are in microseconds."""

import random

import pytest

from tests.core_rows import core_rows
from tests.scenarios import case, with_scenario

LAYER = ["RmsNorm", "MatMul", "FlashAttentionScore", "MatMul", "Add"]
TRAINING = ["GatherV2", *LAYER * 3, "Cast", "ApplyAdamW", "Mul", "ApplyAdamW"]
CNN = ["Cast", *["Conv2D", "Relu"] * 3, "MatMul"]
STEPS = "SELECT kernel_count FROM steps ORDER BY step_id"


def running(name, ops, **task):
    def state(device):
        for op in ops:
            if op == "sync":
                device.capture.call("Sync", device.now - 5, device.now + 1, role="synchronize")
                device.now += 10
            else:
                device.kernel(op, 10, **task)

    state.__name__ = name
    return core_rows(state)


def serving(attention):
    return ["GatherV2", *["RmsNorm", attention, "MatMul"] * 2, "ArgMaxV2"]


DECODE, PREFILL = serving("PagedAttention"), serving("PromptFlashAttention")
SHUFFLED = random.Random(1).choices(["Add", "Mul", "Cast", "Exp"], k=600)


@pytest.mark.parametrize(
    "sizes",
    [
        case(running("whole", TRAINING * 4), [20] * 4),
        case(running("two", TRAINING * 2), [20] * 2),
        case(running("cut_at_both_ends", (TRAINING * 6)[7:-9]), [20] * 4),
        case(running("set_up_and_saved", ["Fill"] * 9 + TRAINING * 4 + ["Save"] * 3), [20] * 4),
        case(running("without_known_ops", CNN * 5), [8] * 5),
        case(running("only_syncs_show_it", (LAYER * 2 + ["sync"]) * 5), [10] * 5),
        case(running("micro_batches", (CNN * 3 + ["ApplyAdamW"]) * 3), [25] * 3),
        case(running("logging", (TRAINING * 3 + ["Exp"]) * 3 + TRAINING), [20, 20, 21] * 3 + [20]),
        case(running("replayed", TRAINING * 3, is_replay=True, queued_ns=None), [20] * 3),
        case(running("one_step", TRAINING), []),
        case(running("only_layers", LAYER * 8), []),
        case(running("one_pass", ["Cast", *["Conv2D", "Relu", "Mul", "Add"] * 9, "MatMul"]), []),
        case(running("one_kernel", ["Add"] * 40), []),
        case(running("no_order", SHUFFLED), []),
    ],
)
def test_steps_are_found_only_where_the_ops_have_a_clear_period(profile, sizes):
    assert profile.column(STEPS) == sizes
    assert set(profile.column("SELECT source FROM steps")) <= {"period"}


@core_rows
def unnamed_graph(device):
    for _ in range(3):
        for task_id in range(5):
            device.kernel(None, 10, is_op=False, task_id=task_id, is_replay=True)


@with_scenario(unnamed_graph)
def test_a_graph_without_names_repeats_its_task_ids(profile):
    assert profile.column(STEPS) == [5] * 3


@core_rows
def pattern_without_a_match(device):
    device.capture.step_marker = "absent"
    for op in TRAINING * 3:
        device.kernel(op, 10)


@with_scenario(pattern_without_a_match)
def test_a_marker_that_matches_nothing_is_not_replaced_by_a_guess(profile):
    assert profile.column(STEPS) == []


@with_scenario(running("server", PREFILL + DECODE * 4 + PREFILL + DECODE * 2))
def test_a_servers_attention_shows_each_steps_phase(profile):
    phases = profile.column("SELECT phase FROM steps ORDER BY step_id")

    assert phases == ["prefill", *["decode"] * 4, "prefill", *["decode"] * 2]


MARKED = {
    "step[EXTEND bs=1 toks=512]": "prefill",
    "step[DECODE bs=8]": "decode",
    "step[MIXED bs=9]": "mixed",
    "execute_context_0(0)_generation_8(8)": "decode",
    "execute_context_2(700)_generation_0(0)": "prefill",
    "execute_context_1(64)_generation_8(8)": "mixed",
}


@core_rows
def marked_by_a_server(device):
    for name in MARKED:
        device.capture.marker(name, device.now - 5, device.now + 5)
        device.kernel("PagedAttention")


@with_scenario(marked_by_a_server)
def test_a_servers_markers_need_no_option_and_outrank_the_ops(profile):
    assert profile.rows("SELECT name, phase FROM steps ORDER BY step_id") == [*MARKED.items()]


CACHE, TYPES = "90,128,512", "FLOAT16;FLOAT16;FLOAT16;INT32;FLOAT16"
QUERIES = {
    "8,32,128": "decode",
    "8,32,1,128": "decode",
    "8,1,4096": "decode",
    "4000,32,128": "prefill",
    "8,500,4096": "prefill",
    "24,32,128": None,
}


@core_rows
def one_op_for_both(device):
    """Eight requests, by the table of the cache's blocks. Three tokens each may be drafts."""
    device.capture.step_marker = "step"
    for query in QUERIES:
        device.capture.marker("step", device.now - 1)
        device.shaped(
            "FusedInferAttentionScore", f"{query};{CACHE};{CACHE};8,16", query, types=TYPES
        )
    for ops in (["PagedAttention", "PromptFlashAttention"], ["PagedAttention", "ApplyAdamW"]):
        device.capture.marker("step", device.now - 1)
        for op in ops:
            device.kernel(op)


@with_scenario(one_op_for_both)
def test_shapes_show_the_phase_and_training_has_none(profile):
    phases = profile.column("SELECT phase FROM steps ORDER BY step_id")

    assert phases == [*QUERIES.values(), "mixed", None]


BACKWARD = ["MatMul", "FlashAttentionScoreGrad", "RmsNormGrad"]
BLOCK = ["Conv2D", "BatchNorm", "Relu"]
NO = [None]


@pytest.mark.parametrize(
    "layers",
    [
        case(running("a_step", TRAINING * 2), NO + [0] * 5 + [1] * 5 + [2] * 5 + NO * 4),
        case(
            running("both_passes", [*LAYER * 2, "Exp", *BACKWARD * 2]),
            [0] * 5 + [1] * 5 + NO + [1] * 3 + [0] * 3,
        ),
        case(
            running("no_attention", ["Cast", *BLOCK * 3, "SGD"] * 2),
            NO + [0] * 3 + [1] * 3 + [2] * 3 + NO,
        ),
        case(running("an_optimizer", ["MatMul", *["Mul", "Add", "Sqrt"] * 4, "SGD"] * 2), NO * 14),
    ],
)
def test_layers_follow_from_the_repeats_within_a_step(profile, layers):
    query = "SELECT layer FROM ops WHERE coalesce(step_id, 1) = 1 ORDER BY start_ns"

    assert profile.column(query) == layers
