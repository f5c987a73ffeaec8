"""Parallel jobs, stated on the devices of `tests/core_rows.py`. Times are in microseconds."""

from itertools import pairwise

from tests.core_rows import meet


def exchange(sender, receiver, group=None, transfer=10, batched=False, **columns):
    """A send and its receive, which move the data once both have come."""
    pair, last = sorted((sender, receiver), key=rank_of), max(sender.now, receiver.now)
    name = group or f"pp{rank_of(pair[0])}"
    for device, kind in ((sender, "send"), (receiver, "receive")):
        place = {"group_name": name, "group_rank": pair.index(device), "tasks": False} | columns
        kind = "send_receive" if batched else kind
        device.collective(last - device.now, transfer, kind=kind, **place)


def rank_of(device):
    return device.capture.rows["devices"][device.id]["rank"]


def pipeline(stages, compute, steps=4):
    """One micro-batch goes up the stages and down again. `compute(stage, device)` states a pass."""
    for _ in range(steps):
        for order in (stages, stages[::-1]):
            compute(stages.index(order[0]), order[0])
            for sender, receiver in pairwise(order):
                exchange(sender, receiver)
                compute(stages.index(receiver), receiver)
        meet(stages, transfer=10)


def product(device, duration, rows=1024):
    device.shaped("MatMul", f"{rows},512;512,512", f"{rows},512", duration)


def experts(devices, tokens, layers=2, steps=4):
    """`tokens(layer, rank)` take a microsecond each."""
    for _ in range(steps):
        for layer in range(layers):
            for device in devices:
                device.kernel("FlashAttentionScore")
            meet(devices, transfer=10, kind="all_to_all_v", group_name="ep")
            for rank, device in enumerate(devices):
                count = tokens(layer, rank)
                device.shaped("GroupedMatmul", f"{count},64;8,64,64", f"{count},64", count)
            meet(devices, transfer=10, kind="all_to_all_v", group_name="ep")
        for device in devices:
            device.kernel("ApplyAdamW", 10)
