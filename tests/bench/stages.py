"""Time the stages of a load and an export, and a typical aggregate on each public view."""

import argparse
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from opprof import etl


class Stopwatch:
    """Takes the progress reports, and charges the time after each to the stage that it names."""

    def __init__(self):
        self.seconds, self._stage, self._since = Counter(), "Opening", time.perf_counter()

    def __call__(self, text, share):
        now = time.perf_counter()
        self.seconds[self._stage] += now - self._since
        self._stage, self._since = re.match(r"\w+", text)[0], now
        if self._stage == "Correlating" and share == 1:
            self._stage = "Committing"


def aggregate(view):
    """Groups by the first text column, and sums the last number."""
    groups = [column.name for column in view.columns if column.type == "VARCHAR"]
    numbers = [column.name for column in view.columns if column.type in ("BIGINT", "DOUBLE")]
    group = f'"{groups[0]}", ' if groups else ""
    return f'SELECT {group}count(*), sum("{numbers[-1]}") FROM {view.name} GROUP BY ALL LIMIT 100'


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        db, watch = Path(folder) / "bench.duckdb", Stopwatch()
        etl.load(parser.parse_args().capture, db=db, progress=watch)
        watch("Opening", 0)
        etl.export(Path(folder) / "out", db=db, progress=watch)
        watch("Opening", 0)
        for view in etl.views():
            with etl.connect(db) as connection:
                began = time.perf_counter()
                connection.sql(aggregate(view)).fetchall()
                watch.seconds[f"Querying {view.name}"] = time.perf_counter() - began
    for stage, seconds in watch.seconds.items():
        print(f"{seconds:7.2f} s  {stage}")


if __name__ == "__main__":
    main()
