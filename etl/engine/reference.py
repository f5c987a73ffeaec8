"""The reference tables in `sql/data/`, for the places where Python or Jinja needs them too."""

from __future__ import annotations

import csv
from functools import cache
from importlib.resources import files


@cache
def reference_table(name: str) -> list[dict[str, str]]:
    text = files("opprof.sql").joinpath(f"data/{name}.csv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines()))
