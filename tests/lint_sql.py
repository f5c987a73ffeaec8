"""Lints a folder of SQL files with sqlfluff: `python -m tests.lint_sql build/sql`.

Its own command reads the configuration and builds the dialect and the rules anew for every file.
"""

import gc
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import loky
from sqlfluff.core import FluffConfig, Linter


@cache
def _prepared():
    linter = Linter(config=FluffConfig.from_root())
    rules = linter.get_rulepack()
    # A tree is garbage only once its file is done, so that is when to collect.
    gc.freeze()
    gc.disable()
    return linter, rules


def faults(path):
    linter, rules = _prepared()
    gc.collect()
    rendered = linter.render_string(path.read_text("utf-8"), str(path), linter.config, "utf-8")
    return [
        f"{path}:{each.line_no}:{each.line_pos}: {each.rule_code()} {each.desc()}"
        for each in linter.lint_rendered(rendered, rules).get_violations()
    ]


def main(folder):
    if not (paths := sorted(Path(folder).glob("*.sql"))):
        sys.exit(f"{folder} has no SQL files.")
    with ProcessPoolExecutor(loky.cpu_count()) as pool:
        found = [fault for own in pool.map(faults, paths, chunksize=10) for fault in own]
    if found:
        sys.exit("\n".join(found))
    print(f"sqlfluff found no fault in {len(paths)} files.")


if __name__ == "__main__":
    main(*sys.argv[1:])
