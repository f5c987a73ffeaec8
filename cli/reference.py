"""The view reference, as Markdown."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opprof.etl.database.inspection import ViewInfo

_INTRODUCTION = """\
# Views

<!-- Generated from sql/v1/ by `make docs`. Edit the templates, not this page. -->

These views are in the schema `opprof_v1`, and each has an alias in `main`. Later releases only add
views and columns. An unknown value is NULL.

Join on `capture_id` and the `*_key` columns, which are unique across captures. Other `*_id` columns
are the profiler's numbers, and they repeat. "Grain" says what one row is. With the scope `capture`,
a row depends only on its own capture. With the scope `run`, it can change when you load more.
"""


def markdown(views: list[ViewInfo]) -> str:
    lines = [_INTRODUCTION, "| View | Contains |", "|---|---|"]
    lines += [f"| [`{view.name}`](#{view.name}) | {view.summary} |" for view in views]
    for view in views:
        key = f" Key: {', '.join(f'`{column}`' for column in view.key)}." if view.key else ""
        lines += ["", f"## {view.name}", "", view.description, ""]
        lines += [f"Grain: {view.grain}.{key} Scope: {view.scope}. Version {view.version}.", ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{c.name}` | {c.type} | {c.description} |" for c in view.columns]
    return "\n".join(lines) + "\n"
