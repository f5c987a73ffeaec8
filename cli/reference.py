"""The view reference, as Markdown."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opprof.etl.database.inspection import ViewInfo

_INTRODUCTION = """\
# Views

<!-- Generated from sql/v1/ by `make docs`. Edit the templates, not this page. -->

These views are in the schema `opprof_v1`, with an alias of each in `main`. Later releases only add
views and columns. Join on `capture_id` and the `*_key` columns, which are unique across captures; a
`*_id` is the vendor's number, and repeats. A value that is unknown is NULL.
"""


def markdown(views: list[ViewInfo]) -> str:
    lines = [_INTRODUCTION, "| View | Holds |", "|---|---|"]
    lines += [f"| [`{view.name}`](#{view.name}) | {view.summary} |" for view in views]
    for view in views:
        key = f" Key: {', '.join(f'`{column}`' for column in view.key)}." if view.key else ""
        lines += ["", f"## {view.name}", "", view.description, ""]
        lines += [f"Grain: {view.grain}.{key} Scope: {view.scope}. Version {view.version}.", ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{c.name}` | {c.type} | {c.description} |" for c in view.columns]
    return "\n".join(lines) + "\n"
