"""What `diff` says where the sides did other work, or nothing shows their work."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields

from opprof.etl.analysis.comparability import Comparability
from opprof.etl.analysis.comparison import Per, WorkChange
from opprof.etl.engine.evaluator import Row
from opprof.etl.wording import listed, number, size

_MOST_TOLD = 5
_QUANTITIES: dict[str, tuple[str, Callable[..., str]]] = {
    "written_bytes": ("bytes written", lambda amount: size(round(amount))),
    "read_bytes": ("bytes read", lambda amount: size(round(amount))),
    "operations": ("operations", number),
    "output_elements": ("output elements", number),
    "input_elements": ("input elements", number),
    "data_types": ("data types", str),
}


def quantities(work: WorkChange) -> list[tuple[str, str, str]]:
    """Each that both sides show, in words: its name, and its value in BASE and in NEW."""
    values = vars(work)
    return [
        (title, worded(values[f"base_{name}"]), worded(values[f"new_{name}"]))
        for name, (title, worded) in _QUANTITIES.items()
        if None not in (values[f"base_{name}"], values[f"new_{name}"])
    ]


def check_work(
    checks: Comparability, rows: list[Row], per: Per, mixed: set[str]
) -> list[WorkChange]:
    """`rows` are of `diff.kernels.work_changes`. A gate has refused the `mixed` kernels already."""
    changes = [_change(row) for row in rows]
    refused = mixed if checks.is_gated else set()
    if differing := [w for w in changes if w.status == "differs" and w.kernel not in refused]:
        is_split = per != "iteration" and checks.base["launch_count"] != checks.new["launch_count"]
        hint = (
            " If one side splits the work over more launches, use --iterations." if is_split else ""
        )
        checks.refuse_if_gated(_differs(differing, per) + hint)
    if doubtful := [work for work in changes if work.status == "doubtful"]:
        checks.doubt(
            f"The work may differ. {_evidence(doubtful, per)} Check that both sides give the same "
            "result."
        )
    for work, row in zip(changes, rows, strict=True):
        if row["is_gain_doubtful"] and work.status != "differs":
            (checks.refuse_if_gated if row["is_gain_incredible"] else checks.doubt)(
                f"NEW is {row['speedup']:,.0f} times as fast in {_subject(work, per)}, and no "
                "count of bytes or operations confirms that it still does the same work."
            )
    # Whoever compares steps or whole captures of a job needs no reminder of what it seldom shows.
    is_expected = checks.basis["has_launches"] or checks.basis["is_per_iteration"]
    if is_expected and (unknown := [_subject(w, per) for w in changes if w.status == "unknown"]):
        needed = (
            "the Memory or ArithmeticUtilization metrics of all blocks"
            if checks.basis["has_launches"]
            else "shapes, or counts of bytes or operations"
        )
        checks.warnings.append(
            f"It is unknown whether BASE and NEW do the same work in {listed(unknown)}. To check "
            f"this, both sides need {needed}."
        )
    return changes


def check_job_work(checks: Comparability, rows: list[Row], per: Per) -> list[WorkChange]:
    """A job that does more has regressed all the same, so only a gain is refused."""
    changes = [_change(row) for row in rows if row["status"] == "differs"]
    if changes:
        is_gain = (rows[0]["speedup"] or 0) > 1
        (checks.refuse_if_gated if is_gain else checks.warnings.append)(_differs(changes, per))
    return changes


def _change(row: Row) -> WorkChange:
    return WorkChange(**{field.name: row[field.name] for field in fields(WorkChange)})


def _subject(work: WorkChange, per: Per) -> str:
    return work.kernel or f"one {per}"


def _differs(changes: list[WorkChange], per: Per) -> str:
    return (
        "The work differs, so the change in time is not a change in speed. "
        f"{_evidence(changes, per)} Check that both sides had the same input, and that no kernel "
        "ends early."
    )


def _evidence(changes: list[WorkChange], per: Per) -> str:
    def told(work: WorkChange) -> str:
        moved = (f"{title} {base} → {new}" for title, base, new in quantities(work) if base != new)
        return f"In {_subject(work, per)}: {'; '.join(moved)}."

    rest = len(changes) - _MOST_TOLD
    return " ".join(map(told, changes[:_MOST_TOLD])) + (f" And {rest:,} more." if rest > 0 else "")
