"""Damage one file of a capture at a time. Only a CaptureError may come of it."""

import argparse
import faulthandler
import random
import re
import resource
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from fixtures import ccu
from fixtures.binaries import COMPILER, compile_kernel
from fixtures.charts import device_blocks, device_listings, write_charts
from fixtures.launches import every_launch
from fixtures.operator_writer import write_launches
from fixtures.pytorch import older_tracer, training
from fixtures.records import long_record
from fixtures.sampled_capture import sampled, sampled_950
from fixtures.scenarios import everything, on_a_950
from fixtures.simulator import load_then_add
from opprof import etl
from opprof.etl.sources.discovery import find_captures
from opprof.etl.sources.msprof.device_layouts import LAYOUTS_BY_SCHEDULER
from opprof.etl.sources.msprof.host_layouts import LONG_CAPTURE_OP_INFO
from opprof.etl.sources.msprof.layouts import IN_HOST_FOLDER
from opprof.etl.sources.torch_npu.layouts import PARAMETERS

MOST_BYTES = 3 * 2**30
MOST_SECONDS = 120
EXTREMES = [b"\xff" * 8, b"\xff\xff\xff\x7f", b"\0" * 8, b"\0\0\0\x80", b"9" * 40, b"-1", b"1e999"]


def write_every_layout(root):
    """Records that are nearly all zeros, which the mutations then fill."""
    scenario = everything(pid=2)
    for at in (100, 200):
        for layout in IN_HOST_FOLDER:
            if layout is not LONG_CAPTURE_OP_INFO:
                scenario.files.host(layout, at)
        for layout in LAYOUTS_BY_SCHEDULER["stars"]:
            scenario.files.device(layout, 0, at)
    data = long_record(scenario, 0, "Wide", 7) + long_record(scenario, 1, "Bare", 0)
    scenario.write(root)
    (root / f"host/data/unaging.{LONG_CAPTURE_OP_INFO.stream}.slice_0").write_bytes(data)
    return root


def write_kernel_corpus(folder):
    """A simulator's run reads only its best files, so each form is a capture."""
    forms = (["logs"], ["csv", "traces"], ["trace"], ["charts"])
    captures = [load_then_add().write(folder / f"simulated_{form[0]}", *form) for form in forms]
    if COMPILER:
        shutil.copy(compile_kernel(folder / "build", "-g"), captures[0] / "dump")
    return [*captures, write_charts(folder / "charts", device_listings(), *device_blocks())]


def on_both_dies():
    scenario = on_a_950(pid=3)
    task = ccu.ccu_collective(scenario, 30_000, 1000, die=1)
    ccu.loop_group(scenario, task, 1, 30_100, 30_900, die=1)
    ccu.channel_delays(scenario, 31_000, {5: (100, 80, 200)}, die=1)
    return scenario


def write_corpus(folder):
    captures = [
        everything().write(folder / "PROF_910B"),
        on_both_dies().write(folder / "PROF_950"),
        write_every_layout(folder / "PROF_layouts"),
        sampled(pid=4).write(folder / "PROF_sampled"),
        sampled_950().write(folder / "PROF_sampled_950"),
        write_launches(folder / "OPPROF", *every_launch()),
    ]
    captures += write_kernel_corpus(folder)
    for chip in ("310P", "910A", "950"):
        captures += etl.synth(folder / chip, scenario="graph", chip=chip, steps=1).captures
    files = [(root, file) for root in captures for file in sorted(root.rglob("*"))]
    for release in "ABCDEF":
        scenario = training(release=release)
        older_tracer(scenario.torch)
        scenario.torch.record(PARAMETERS, 0, {"module_tensors": "weight)0xa0;;float;4;8;1;20;0)"})
        root = scenario.write(folder / f"{release}_ascend_pt")
        files += [(root, file) for file in sorted([*root.glob("*.json"), *root.glob("FRAME*/*")])]
    return [(root, file) for root, file in files if file.is_file()]


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 3, 20])):
        at = rng.randrange(len(data) + 1) if rng.random() < 0.7 else rng.randrange(16) * 4
        length, extreme = rng.choice([1, 4, 17, 300]), rng.choice(EXTREMES)
        new, replaced = rng.choice(
            [
                (rng.randbytes(length), length),
                (extreme, len(extreme)),
                (extreme, len(extreme)),
                (rng.randbytes(length), 0),
                (data[at : at + length], 0),
                (b"", length),
                (b"", len(data)),
            ]
        )
        data = data[:at] + new + data[at + replaced :]
    return data


@contextmanager
def damaged(file, seed):
    original = file.read_bytes()
    file.write_bytes(mutated(original, random.Random(seed)))
    faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        file.write_bytes(original)


def decode(root, _):
    for found in find_captures(root).found:
        for _ in found.open({}).decode():
            pass


def load_and_export(root, scratch):
    shutil.rmtree(scratch, ignore_errors=True)
    etl.load(root, db=scratch / "fuzz.duckdb")
    etl.export(scratch / "out", db=scratch / "fuzz.duckdb")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--decodes", "--loads", "--seed"):
        parser.add_argument(option, type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the paths of the files to damage")
    given, outcomes = parser.parse_args(), Counter()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    with tempfile.TemporaryDirectory() as folder:
        files = [pair for pair in write_corpus(Path(folder)) if re.search(given.only, str(pair[1]))]
        random.Random(given.seed).shuffle(files)
        read_by_sql = [(root, file) for root, file in files if file.suffix != ".done"]
        for action, targets, count in (
            (decode, files, given.decodes),
            (load_and_export, read_by_sql, given.loads),
        ):
            for number, (root, file) in enumerate(islice(cycle(targets), count)):
                try:
                    with damaged(file, f"{given.seed} {number}"):
                        action(root, Path(folder) / "scratch")
                    outcomes["read"] += 1
                except etl.CaptureError:
                    outcomes["refused"] += 1
                except Exception as error:
                    where = file.relative_to(folder)
                    print(f"{action.__name__} {number} of {where}: {error!r:.300}", flush=True)
                    outcomes["failed"] += 1
    print(f"{len(files)} files:", ", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()))
    raise SystemExit(outcomes["failed"] > 0)


if __name__ == "__main__":
    main()
