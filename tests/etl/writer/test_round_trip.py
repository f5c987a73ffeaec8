"""Whatever is planted through `CaptureWriter`, `load` finds again."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from opprof import etl
from opprof.etl.writer.chips import CHIPS
from tests.scenarios import with_scenario

# A whole number of ticks on every chip.
UNIT_NS = 2500
SLOT_NS = 40 * UNIT_NS
TASK_IDS = 65535


@dataclass(frozen=True)
class Op:
    name: str
    thread: int
    device: int
    stream: int
    skipped_tasks: int
    """Since the stream's last op. 65534 brings the same task id round again."""
    around: tuple[str, ...]
    """The levels of the calls around its node, from the outside in."""
    units: int
    aging: bool


ops = st.builds(
    Op,
    name=st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12),
    thread=st.integers(1, 3),
    device=st.integers(0, 1),
    stream=st.sampled_from([2, 2047]),
    skipped_tasks=st.sampled_from([0, 1, 40_000, TASK_IDS - 1]),
    around=st.sampled_from([(), ("acl",), ("acl", "acl"), ("node",), ("acl", "node", "acl")]),
    units=st.integers(1, 30),
    aging=st.booleans(),
)


def plant(writer, ops, has_wide_ids):
    """Op n is submitted in slot n. Its calls reach as far as they can, across other threads'."""
    planted, counts = [], Counter()
    for slot, op in enumerate(ops):
        slots = [-1, *(n for n, other in enumerate(ops) if other.thread == op.thread), len(ops)]
        before, after = (slots[slots.index(slot) + side] for side in (-1, 1))
        begin, at, end = ((slot + other + 2) * SLOT_NS // 2 for other in (before, slot, after))
        source = {"thread_id": op.thread, "aging": op.aging}
        for level in op.around:
            begin, end = begin + 1, end - 1
            name = "launch" if level == "node" else "aclnnOuter"
            writer.report_api(level, name, begin, end, item_id=writer.hash_id("outer"), **source)
        name = writer.hash_id(op.name)
        writer.report_api("node", "launch", begin + 1, end - 1, item_id=name, **source)
        writer.report_compact(
            "node_basic_info", end - 1, op_name_hash=name, op_type_hash=name, **source
        )

        counter = op.device, None if has_wide_ids else op.stream
        previous, number = max(counts[counter] - 1, 0), counts[counter] + op.skipped_tasks
        counts[counter] = number + 1
        flips, task = divmod(number, 2**16 if has_wide_ids else TASK_IDS)
        track = {"device_word": op.device, "stream_id": op.stream, "flip_number": flips, **source}
        if not has_wide_ids and flips > previous // TASK_IDS:
            writer.report_compact("task_track", at - 1, task_type=98, **track)
            writer.log_flip(op.stream, at, flips, device_id=op.device)
        writer.report_compact("task_track", at, task_id=task, **track)
        start, duration = at + UNIT_NS, op.units * UNIT_NS
        task_id = number if has_wide_ids else task
        writer.log_task(op.stream, task_id, start, start + duration, device_id=op.device)
        planted.append((op.name, op.device, op.stream, start, duration, op.thread, begin + 1))
    return planted


@cache
def examples():
    """Two for each chip. They are drawn ahead and loaded together, so none is shrunk."""
    drawn = []

    @settings(derandomize=True, deadline=None, max_examples=2 * len(CHIPS), phases=[Phase.generate])
    @given(
        ops=st.lists(ops, min_size=25, max_size=50),
        slice_bytes=st.integers(13, 3000),
        split_records=st.booleans(),
    )
    def draw(ops, slice_bytes, split_records):
        assume(len({op.thread for op in ops}) > 1 and any(op.skipped_tasks > 1 for op in ops))
        drawn.append((ops, {"slice_bytes": slice_bytes, "split_records": split_records}))

    draw()
    return dict(zip(product(CHIPS, (0, 1)), drawn, strict=True))


def write_example(folder, chip, number):
    """Returns the rows that it has planted."""
    ops, slicing = examples()[chip, number]
    with etl.CaptureWriter(
        folder, chip=chip, device_ids=[0, 1], start_ns=10**18, **slicing
    ) as writer:
        return plant(writer, ops, has_wide_ids=chip == "950")


def example(folder, chip, number):
    write_example(folder, chip, number)


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("chip", CHIPS)
@with_scenario(example, strict=True)
def test_every_op_is_found_with_its_name_launch_and_duration(profile, chip, number, tmp_path):
    found = profile.rows("""
        SELECT
          kernel.name, device_id, stream_id, kernel.offset_ns, kernel.duration_ns,
          launch.thread_id, launch.offset_ns
        FROM kernels AS kernel LEFT JOIN api_calls AS launch USING (api_call_key)
        ORDER BY kernel.start_ns
    """)

    assert found == write_example(tmp_path, chip, number)
