"""Time `opprof load` and `opprof export` as whole processes, and a peer's command beside them."""

import argparse
import os
import re
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from tests.bench.processes import measure, megabytes

PEER_REPORTS = ("op_summary*.csv", "msprof*.json")
HEADERS = (
    *("Work", "Input", "Runs", "Load", "Export", "Both", "One command", "Load and summary"),
    *("Memory", "Database", "Peer", "Its memory"),
)


def write_capture(launches, root):
    from opprof.etl import synth

    # A lone rank would have no collectives.
    first, second = synth(root, scenario="training", launches=launches, ranks=2).captures
    shutil.rmtree(second)
    return first


def write_operator_capture(launches, root):
    from fixtures.operator_launch import Launch
    from fixtures.operator_writer import write_launches

    shape = {"kernel_type": "mix", "block_dim": 20, "duration_ns": 200_000}
    kernels = [
        Launch(f"Attention{n % 50}", start_ns=(n + 1) * 10**8, **shape) for n in range(launches)
    ]
    return write_launches(root, *kernels)


def system_captures(path):
    return sorted(host.parent for host in path.rglob("host") if (host / "data").is_dir())


def write_copies(path, count, root):
    """Each is of another process, a minute after the last. Or else it would load only once."""
    (capture,) = system_captures(path)
    for number in range(count):
        copy = copied(capture, root / f"{capture.name}_{number}")
        for file in (*copy.glob("*/info.json*"), *copy.glob("*/*_info*")):
            text = raised(file.read_text("utf-8"), "pid", number)
            text = raised(text, "collectionTime(?:Begin|End)", number * 60 * 10**6)
            file.write_text(text, "utf-8")
    return root


def raised(text, key, by):
    return re.sub(rf'("{key}": ?")(\d+)', lambda found: f"{found[1]}{int(found[2]) + by}", text)


def copied(capture, copy):
    """One that its owner may write to, whatever the original's mode."""
    shutil.copytree(capture, copy, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(copy):
        Path(folder).chmod(0o750)
    return copy


def time_peer(command, path, folder):
    """On fresh copies, as many at a time as there are cores. msprof needs `PROF` in their paths."""
    copies = [copied(each, folder / f"PROF_{n}") for n, each in enumerate(system_captures(path))]
    for report in PEER_REPORTS:
        for old in list(folder.rglob(report)):
            old.unlink()

    def parse(copy):
        return measure("-c", command.replace("{}", shlex.quote(str(copy))), program="sh")

    began = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        peaks = [peak for _, peak in pool.map(parse, copies)]
    seconds = time.perf_counter() - began
    # It exits with 0 even if it has written nothing.
    if not copies or not all(any(copy.rglob(name)) for copy in copies for name in PEER_REPORTS):
        sys.exit(f"The peer did not write {' and '.join(PEER_REPORTS)} for each capture in {path}.")
    shutil.rmtree(folder)
    return seconds, max(peaks)


def time_all(path, folder, options):
    """The runs take turns, so that a slow minute slows both sides."""
    db, output, runs = folder / "bench.duckdb", folder / "out", defaultdict(list)
    for run in range(options.runs):
        db.unlink(missing_ok=True)
        runs["load"].append(measure("load", path, "--db", db))
        runs["summary"].append(measure("summary", "--db", db))
        for name, source in (("export", ("--db", db)), ("one command", (path,))):
            runs[name].append(measure("export", *source, "-o", output))
            shutil.rmtree(output)
        if options.peer and run < (options.peer_runs or options.runs):
            runs["peer"].append(time_peer(options.peer, path, folder / "peer"))
    return runs, megabytes(db)


def row_of(name, path, runs, db_megabytes):
    def median(*stages):
        rounds = zip(*(runs[stage] for stage in stages), strict=True)
        return statistics.median(sum(seconds for seconds, _ in each) for each in rounds)

    def cell(*stages):
        ratio = f" ({median('peer') / median(*stages):.2f} times)" if runs["peer"] else ""
        return f"{median(*stages):.2f} s{ratio}"

    def peak(*stages):
        return f"{max(mb for stage in stages for _, mb in runs[stage]) / 1000:.2f} GB"

    return (
        *(name, f"{megabytes(path):,.1f} MB", str(len(runs["load"]))),
        *(f"{median(stage):.2f} s" for stage in ("load", "export")),
        *(cell("load", "export"), cell("one command"), cell("load", "summary")),
        *(peak("load", "summary", "export", "one command"), f"{db_megabytes:,.0f} MB"),
        *((f"{median('peer'):.2f} s", peak("peer")) if runs["peer"] else ("", "")),
    )


def works(options, folder):
    for path in options.capture:
        yield str(path), path
    if options.copies:
        yield f"{options.copies} copies", write_copies(options.capture[0], options.copies, folder)
        shutil.rmtree(folder)
    for launches in options.launches or ([] if options.capture else [100_000]):
        # In a process of its own, since children inherit their parent's peak memory.
        with ProcessPoolExecutor(1) as pool:
            write = write_operator_capture if options.operator else write_capture
            path = pool.submit(write, launches, folder).result()
        yield f"{launches:,} launches", path
        shutil.rmtree(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--capture", type=Path, nargs="+", default=[], help="time these captures")
    add("--copies", type=int, help="and a folder with this many copies of the first")
    add("--launches", type=int, nargs="+", help="write captures of these sizes, and time them")
    add("--operator", action="store_true", help="write operator captures")
    add("--runs", type=int, default=3)
    add("--peer", help="a shell command that parses the system capture at {}")
    add("--peer-runs", type=int, help="fewer than --runs, for a slow peer")
    options = parser.parse_args()
    if options.copies and not options.capture:
        parser.error("--copies needs --capture")
    if options.peer and "{}" not in options.peer:
        parser.error("--peer needs {} where the capture goes")
    # As after an install with pip. The first run also fills the cache of a checkout.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    measure("views")
    print(f"| {' | '.join(HEADERS)} |\n{'|---' * len(HEADERS)}|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, path in works(options, folder / "captures"):
            cells = row_of(name, path, *time_all(path, folder, options))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
