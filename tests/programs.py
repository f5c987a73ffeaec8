"""Programs whose timing follows from their dependencies, on the devices of `tests/core_rows.py`.

The same program with another `scale` is the job as it would have run. Times are in microseconds.
"""

from collections import defaultdict
from math import prod

from tests.core_rows import START_NS, US

COMPUTE, SIDE = 0, 1
CALL, LAUNCH, DISPATCH, RETURN = 10, 5, 1, 5
"""The host's time for a call; its way to the device; between queued tasks; back from a sync."""


class Rank:
    def __init__(self, run, number=0, scale=None, skew=0, pid=None):
        self.capture = run.capture(pid=pid or 1 + number, start_ns=START_NS + skew * US)
        self.capture.step_marker = "step"
        self.device, self.number = self.capture.device(rank=number), number
        self.scale, self.now, self.ends = scale or {}, 100, defaultdict(int)
        self.step_ends, self.has_event_tasks = [], True

    def scaled(self, duration, *keys):
        return round(duration * prod(self.scale.get(key, 1) for key in keys))

    def work(self, duration):
        self.now += self.scaled(duration, "host")

    def begin_step(self):
        self.capture.marker("step", self.now + 1)

    def end_step(self):
        self.step_ends.append(max(self.ends.values()))

    def launch(self, stream):
        """When the stream gets to what is launched now, and the columns that say so."""
        self.work(CALL)
        start = max(self.now + LAUNCH, self.ends[stream] + DISPATCH)
        return start, {"launched": self.now, "stream_id": stream}

    def kernel(self, name, duration, stream=COMPUTE, **columns):
        start, launch = self.launch(stream)
        duration = self.scaled(duration, f"op:{name}", f"rank:{self.number}")
        self.ends[stream] = start + duration
        return self.device.kernel(name, duration, at=start, **launch, **columns)

    def record(self, stream):
        if self.has_event_tasks:
            self.ends[stream], launch = self.launch(stream)
            self.device.task("wait", 0, self.ends[stream], task_type="EVENT_RECORD", **launch)
        return self.ends[stream]

    def wait(self, stream, recorded):
        start, launch = self.launch(stream)
        if self.has_event_tasks:
            self.ends[stream] = end = max(start, recorded + DISPATCH)
            self.device.task("wait", end - start, start, task_type="EVENT_WAIT", **launch)
        else:
            self.capture.call("StreamWaitEvent", self.now - 1, self.now, role="stream_wait")
            self.ends[stream] = max(self.ends[stream], recorded)

    def sync(self):
        self.work(CALL)
        called, self.now = self.now, max(self.now + 1, max(self.ends.values()) + RETURN)
        self.capture.call("aclrtSynchronizeDevice", called, self.now, role="synchronize")


def all_reduce(ranks, transfer, **columns):
    """On each rank's side stream, after its kernels. Returns the events that follow it."""
    for rank in ranks:
        rank.wait(SIDE, rank.record(COMPUTE))
    arrivals = [rank.launch(SIDE) for rank in ranks]
    last, transfer = max(at for at, _ in arrivals), ranks[0].scaled(transfer, "communication")
    for rank, (at, launch) in zip(ranks, arrivals, strict=True):
        group = {"group_rank": rank.number, "rank_count": len(ranks)} | columns
        rank.device.collective(last - at, transfer, at=at, launch=launch, **group)
        rank.ends[SIDE] = last + transfer
    return [rank.record(SIDE) for rank in ranks]


def join(ranks, events):
    for rank, event in zip(ranks, events, strict=True):
        rank.wait(COMPUTE, event)


def steps(ranks, count=3, syncs=True):
    """Loop over it, and state a step in each round."""
    for number in range(count):
        for rank in ranks:
            rank.begin_step()
        yield number
        for rank in ranks:
            rank.end_step()
            if syncs:
                rank.sync()


def step_time(ranks):
    """The mean of those after the first."""
    return max((r.step_ends[-1] - r.step_ends[0]) / (len(r.step_ends) - 1) for r in ranks)
