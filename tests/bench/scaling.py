"""Time a load and an export of awkward captures, and of ones ten times their size."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from fixtures.scenario_writer import Scenario
from opprof.etl.writer.host import Task, Tensor
from opprof.etl.writer.launcher import Counts
from tests.bench.processes import measure

PACE_NS, DEPTH = 20_000, 100
OP = {"inputs": [Tensor((8, 16))] * 2, "counts": Counts(1000, [100] * 8)}


def spread(scenario, numbers, threads=1, streams=1, name="Add"):
    for lane in range(lanes := max(threads, streams)):
        own = numbers[lane::lanes]
        task, thread = Task(lane % streams, own // streams), scenario.thread(1 + lane % threads)
        scenario.kernel(name, (own + 1) * PACE_NS, PACE_NS // 2, task, thread=thread, **OP)


def nested(scenario, numbers):
    """Each hundred launches lie in a hundred calls, one inside the other."""
    spread(scenario, numbers)
    first, depth = numbers // DEPTH * DEPTH, numbers % DEPTH
    start, end = (first + 1) * PACE_NS - 5000, (first + DEPTH) * PACE_NS + 5000
    scenario.thread(1).call("aclnnOuter", start + depth * 20, end - depth * 20)


def named(scenario, numbers):
    for number in numbers.tolist():
        start, task = (number + 1) * PACE_NS, Task(0, number)
        scenario.kernel(f"layer{number}/Add", start, PACE_NS // 2, task, op_type="Add", **OP)


SHAPES = {
    "plain": spread,
    "threads": lambda scenario, numbers: spread(scenario, numbers, threads=64),
    "streams": lambda scenario, numbers: spread(scenario, numbers, streams=1000),
    "nesting": nested,
    "names": named,
}


def write(shape, launches, root):
    scenario = Scenario(launch_ns=1000)
    SHAPES[shape](scenario, np.arange(launches))
    return scenario.write(root)


def seconds_for(shape, launches):
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1) as pool:
        folder = Path(name)
        capture = pool.submit(write, shape, launches, folder / "capture").result()
        db = ["--db", folder / "bench.duckdb"]
        return measure("load", capture, *db)[0] + measure("export", *db, "-o", folder / "out")[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=50_000, help="size of the smaller capture")
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    options = parser.parse_args()
    for shape in options.shapes:
        small, large = (seconds_for(shape, options.launches * times) for times in (1, 10))
        print(f"{shape:<8} {small:6.1f} s {large:6.1f} s  {large / small:4.1f} times", flush=True)


if __name__ == "__main__":
    main()
