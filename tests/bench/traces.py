"""Time `opprof load` on a trace, beside DuckDB just reading its events into a table."""

import argparse
import json
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.bench.processes import measure, megabytes
from tests.bench.repeating import write_repeated

# The digits that stand for a step's number, in its times and in its ids.
MARK = "9999999"
LAYERS, TIME_DIGITS, ID_DIGITS = 24, 5, 4
KERNEL = (
    "void at::native::vectorized_elementwise_kernel<4, at::native::Functor{0}<c10::BFloat16>, "
    "std::array<char*, 3ul> >(int, at::native::Functor{0}<c10::BFloat16>, std::array<char*, 3ul>)"
)
# The columns are given, since a sample of the events does not show all the keys of `args`.
PLAIN_READ = """
import sys, duckdb
array, db, threads = sys.argv[1:]
with duckdb.connect(db, config={"threads": threads}) as connection:
    connection.execute("SET enable_progress_bar = false")
    columns = dict.fromkeys(["ph", "cat", "name", "pid", "tid", "id", "bp", "s"], "VARCHAR")
    columns |= {"ts": "DOUBLE", "dur": "DOUBLE", "args": "JSON"}
    events = f"read_json(?, format = 'array', columns = {columns})"
    connection.execute(f"CREATE TABLE events AS FROM {events}", [array])
"""


def one_step(is_whole):
    """For each kernel, about as many of each event as a language model's trace has."""
    from fixtures.kineto import Trace

    trace = Trace(rank=0, world_size=8)
    trace.step(MARK, 0, 90_000)
    for number in range(LAYERS * 10):
        at = number * 300 + number * 0.137 % 1 + 10
        shapes = [[16, 559, 1024 + number % 10], [1024], []]
        if is_whole:
            trace.module(f"Layer{number % 10}_{number // 10}", at, 200.5)
            trace.python(f"transformers/models/modeling.py({number % 50}): forward", at + 1, 190.25)
            trace.python("<built-in method linear of type object at 0x7f3a2c0>", at + 2, 180.125)
            trace.memory(at + 25, 2**46 + number % 8 * 2**20, 2**20, 2**30 + number * 512)
            trace.memory(at + 250, 2**46 + number % 8 * 2**20, -(2**20), 2**30)
        for depth, name in enumerate([f"aten::op{number % 10}", "aten::addmm", "aten::empty"]):
            op = trace.op(name, at + 10 * depth + 3, (150.5, 120.25, 4.125)[depth], shapes, number)
            op["args"] |= {
                "Concrete Inputs": ["", "", "1"],
                "Input Strides": [[572416, 1024, 1], [1], []],
            }
        trace.call("cudaFuncSetAttribute", at + 40, 0.66)
        launch = trace.launch(at + 50, 4.1)
        if number % 40 == 39:
            kernel = trace.collective("allreduce", at + 60, 200.032, launch)
        else:
            kernel = trace.kernel(KERNEL.format(number % 30), at + 60, 200.032 + number % 7, launch)
        kernel["args"] |= {"queued": 0, "registers per thread": 24, "shared memory": 0}
        kernel["args"] |= {"blocks per SM": 1.068182, "warps per SM": 4.272727}
        for phase, end in (("s", launch), ("f", kernel)):
            arrow = {"ph": phase, "id": launch["args"]["correlation"], "cat": "ac2g"}
            trace.events.append(arrow | {key: end[key] for key in ("pid", "tid", "ts")})
            trace.events[-1]["name"] = "ac2g"
    return trace


def marked(event):
    """In Kineto's own layout."""
    from fixtures.kineto import START_US

    def with_marks(members):
        ids = ("id", "correlation", "External id", "Python id", "Sequence number")
        mark = int(f"1{MARK}") * 10**ID_DIGITS
        return {key: value + mark if key in ids else value for key, value in members.items()}

    event = with_marks(event)
    event["ts"] = round(event["ts"] - START_US + int(f"1{MARK}") * 10**TIME_DIGITS, 3)
    args = json.dumps(with_marks(event.pop("args", {})))[1:-1]
    args = args and f',\n    "args": {{\n      {args}\n    }}'
    return f"\n  {{\n    {json.dumps(event)[1:-1]}{args}\n  }},"


def write_trace(path, size_bytes, is_whole):
    trace = one_step(is_whole)
    # Kineto writes the operators, then the memory, then Python's calls, and then the rest.
    order = {"user_annotation": 0, "cpu_op": 0, "cpu_instant_event": 1, "python_function": 2}
    parts = [""] * 4
    for event in trace.events:
        parts[order.get(event["cat"], 3)] += marked(event)
    steps = range(max(size_bytes // sum(map(len, parts)), 1))
    with path.open("w") as file:
        file.write(json.dumps(trace.header)[:-1] + ', "traceEvents": [')
        for part in parts:
            file.writelines(part.replace(MARK, f"{step:07}") for step in steps)
        file.write('\n  {"name": "Record Window End", "ph": "i"}\n], "traceName": "bench"}')


def write_array(trace, path):
    """DuckDB cannot read a large object, so it is given the array alone, and unpacked."""
    from opprof.etl.sources.text.trace_file import TraceFile

    source = TraceFile(trace)
    with path.open("wb") as file:
        file.write(b"[")
        for run in source.runs():
            file.write(
                run.outline.codes[run.starts[0] if not run.first_index else 0 : run.ends[-1]]
            )
        file.write(b"]")
    return source.event_count


def compare(read, load, db, run_count):
    """Each is timed in turn, into a new `db`."""
    runs = {"read": [], "load": []}
    for _ in range(run_count):
        for results, stage in zip(runs.values(), (read, load), strict=True):
            db.unlink(missing_ok=True)
            results.append(stage())
    medians = {}
    for stage, results in runs.items():
        seconds, peaks = zip(*results, strict=True)
        medians[stage] = statistics.median(seconds)
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{stage:<7}{medians[stage]:7.2f} s ({spread}), peak {max(peaks):.0f} MB")
    print(f"load takes {medians['load'] / medians['read']:.2f} times as long as DuckDB's read")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=300, help="size of the trace to write")
    parser.add_argument("--lean", action="store_true", help="without memory and Python calls")
    parser.add_argument("--trace", type=Path, help="time this trace instead")
    parser.add_argument(
        "--repeat", type=Path, help="write the events of this trace again and again"
    )
    parser.add_argument("--threads", default="2")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        array, db = Path(name, "array.json"), Path(name, "bench.duckdb")
        trace = options.trace or Path(name, "bench.json")
        # In a process of its own, since children inherit their parent's peak memory.
        with ProcessPoolExecutor(1) as pool:
            size = options.megabytes * 10**6
            if options.repeat:
                pool.submit(write_repeated, options.repeat, trace, size).result()
            elif not options.trace:
                pool.submit(write_trace, trace, size, not options.lean).result()
            event_count = pool.submit(write_array, trace, array).result()
        # The first load after a change of opprof also fills its cache.
        measure("load", one_step(True).write(Path(name, "small.json")), "--db", db)
        plain = ("-c", PLAIN_READ, array, db, options.threads)
        compare(
            lambda: measure(*plain, program=sys.executable),
            lambda: measure("load", trace, "--db", db, "--threads", options.threads),
            db,
            options.runs,
        )
        print(
            f"input {megabytes(trace):.1f} MB, {event_count:,} events, "
            f"database {megabytes(db):.1f} MB"
        )


if __name__ == "__main__":
    main()
