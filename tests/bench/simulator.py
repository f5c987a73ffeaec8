"""Time `opprof load` on a simulator's logs, beside DuckDB just reading their lines into a table."""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fixtures.simulator import Core, load_then_add
from tests.bench.processes import measure, megabytes
from tests.bench.traces import compare

PLAIN_READ = """
import sys, duckdb
logs, db, threads = sys.argv[1:]
with duckdb.connect(db, config={"threads": threads}) as connection:
    connection.execute("SET enable_progress_bar = false")
    whole_lines = "columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', auto_detect = false"
    connection.execute(f"CREATE TABLE lines AS FROM read_csv(?, {whole_lines})", [logs])
"""
TURN_CYCLES, TURNS = 100, 1000


def loop(first_turn):
    """Mostly scalar instructions that overlap, as in real logs, around a load and an addition."""
    core = Core()
    for turn in range(first_turn, first_turn + TURNS):
        at, code = 10_000 + turn * TURN_CYCLES, turn // 32 % 40 * 100
        for step in range(18):
            registers = f"XD:X{step}={turn * 64:#x}, XN:X9={turn:#x}, IMM:0x20, "
            start = at + 3 * step
            core.run(code + 4 * step, "SCALAR", "ADD_IMM", start, start + 1 + step % 5, registers)
        core.run(code + 72, "MTE2", "MOV_OUT_TO_UB", at, at + 130, f"Src:OUT, Dst:UB, id:{turn}")
        core.flag(code + 76, "SET_FLAG", "MTE2>VECTOR", at + 2, at + 131, turn % 2)
        core.flag(code + 80, "WAIT_FLAG", "MTE2>VECTOR", at + 80, at + 132, turn % 2)
        core.run(code + 84, "VECTOR", "VADD", at + 132, at + 170, f"Dtype:F16, Id:{turn}")
    return core


def write_logs(dump, size_bytes, core_count):
    dump.mkdir(parents=True)
    for moment, log in (("start", "instr_popped_log"), ("end", "instr_log")):
        first = dump / f"core0.veccore0.{log}.dump"
        with first.open("w") as file:
            for round in range(max(size_bytes // (2 * core_count * len(loop(0).log("end"))), 1)):
                file.write(loop(round * TURNS).log(moment))
        for core in range(1, core_count):
            shutil.copyfile(first, dump / f"core{core // 2}.veccore{core % 2}.{log}.dump")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1030, help="size of the logs to write")
    parser.add_argument("--cores", type=int, default=40)
    parser.add_argument("--capture", type=Path, help="time this run instead")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        capture, db = options.capture or Path(name, "run"), Path(name, "bench.duckdb")
        if not options.capture:
            # In a process of its own, since children inherit their parent's peak memory.
            with ProcessPoolExecutor(1) as pool:
                size = options.megabytes * 10**6
                pool.submit(write_logs, capture / "dump", size, options.cores).result()
        # The first load after a change of opprof also fills its cache.
        measure("load", load_then_add().write(Path(name, "small"), "logs"), "--db", db)
        plain = ("-c", PLAIN_READ, capture / "**/*.instr_*log*.dump", db, options.threads)
        compare(
            lambda: measure(*plain, program=sys.executable),
            lambda: measure("load", capture, "--db", db, "--threads", options.threads),
            db,
            options.runs,
        )
        print(f"input {megabytes(capture):.1f} MB, database {megabytes(db):.1f} MB")


if __name__ == "__main__":
    main()
