"""What a summary says in words, in the terminal and in the report alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from opprof.etl.database.jobs import job_name
from opprof.etl.wording import counted, duration, flop_count, listed, number, percent

if TYPE_CHECKING:
    from opprof.etl.analysis.prediction import Prediction
    from opprof.etl.analysis.summarising import Finding, Summary

_FAMILIES = {"product": "MatMul"}
LEAST_CHANGE = 0.0005
"""A smaller share of a step is worded as no change."""

WHERE_KERNELS_ARE = (
    "Kernels are listed in kernel_details.csv, op_summary.csv, a trace or the profiler's .db file."
)


def chip_name(chip: str | None, is_from_dump: bool) -> str:
    """Only an operator capture names its SoC. In the others an A3 has the 910B's number."""
    return "910B or A3" if chip == "910B" and not is_from_dump else chip or "unknown chip"


def hardware(summary: Summary) -> str:
    if not summary.device_count and any(each.is_simulated for each in summary.top_launches):
        return "the simulator" + (f" ({summary.chip})" if summary.chip else "")
    chip = chip_name(summary.chip, bool(summary.launch_count))
    return f"{counted(summary.device_count, 'device')} ({chip})"


def place(finding: Finding, summary: Summary, most_names: int = 3) -> str:
    """Where a finding is, unless that goes without saying."""
    if finding.capture and (summary.experiments or summary.capture_count > 1):
        others = [name for name in finding.captures if name != finding.capture]
        return f"in {finding.capture}" + (f"; also {listed(others, most_names)}" if others else "")
    if finding.device_count > 1:
        which = "worst" if finding.is_worst else "showing"
        return f"{finding.device_count:,} devices, {which} {finding.device}"
    is_known = summary.device_count == 1 or finding.device == finding.subject
    return "" if is_known else finding.device or ""


def unchecked_place(summary: Summary) -> str:
    if summary.experiments or any(len(each.captures) > 1 for each in summary.not_checked):
        return " in some or all captures"
    return " on some or all devices" if max(summary.capture_count, summary.device_count) > 1 else ""


def threshold_note(summary: Summary) -> str:
    changed = listed(summary.changed_thresholds)
    return f"This database uses non-default thresholds: {changed}." if changed else ""


def gain(finding: Finding) -> str:
    if finding.predicted_gain_ratio is None:
        return ""
    if finding.predicted_gain_ratio < LEAST_CHANGE:
        return "no gain predicted"
    share = percent(finding.predicted_gain_ratio)
    return f"predicted gain {duration(finding.predicted_gain_ns)} or {share} per step"


def step_note(summary: Summary) -> str:
    """What kinds of steps there are, where a count does not say it."""
    sentences = []
    if any(phase.source == "period" for phase in summary.phases):
        sentences.append(
            "The steps were detected from the repeating sequence of operators. Use --step-marker "
            "to define them yourself."
        )
    if any(phase.phase for phase in summary.phases):
        counts = (
            f"{each.step_count:,} {each.phase or 'other'} (median {duration(each.median_step_ns)})"
            for each in summary.phases
        )
        sentences.append(f"Steps: {', '.join(counts)}.")
    return " ".join(sentences)


def efficiency_note(summary: Summary) -> str:
    if not (rows := summary.efficiency):
        return ""
    families = ", and ".join(
        f"{_FAMILIES.get(row.family, row.family)} kernels do {flop_count(row.flops)}"
        + (f" at {number(row.tflop_per_s)} TFLOP/s" if row.tflop_per_s else "")
        + (" (with padding)" if row.has_padding else " (if causal)" if row.assumes_causal else "")
        for row in rows
    )
    whose = f"On {rows[0].device}, {families}" if summary.device_count > 1 else f"The {families}"
    shares = [row.mfu_ratio for row in rows if row.mfu_ratio is not None]
    mfu = f", and give an MFU of {percent(sum(shares))}" if len(shares) == len(rows) else ""
    covered = percent(sum(row.kernel_ratio or 0 for row in rows))
    return f"{whose}. Kernels with known FLOPs take {covered} of the kernel time{mfu}."


def choice_notes(summary: Summary | Prediction) -> list[str]:
    """Which job and which part of it an answer is of, unless that is all there is."""
    notes = []
    if len(summary.jobs) > 1:
        others = [job for job in summary.jobs if job.number != summary.job]
        notes.append(
            f"This run contains {len(summary.jobs):,} different jobs. This result covers only job "
            f"{summary.job}: {job_name(summary.jobs[summary.job - 1])}. Use --job to select "
            f"another job, such as job {others[-1].number}: {job_name(others[-1])}."
        )
    if summary.choice:
        notes.append(f"This result covers only {summary.choice}.")
    return notes


def scope_notes(summary: Summary) -> list[str]:
    """What a summary leaves out or takes together, where its numbers do not show it."""
    if summary.capture:
        part = [f"This result covers only {summary.choice}."] if summary.choice else []
        notes = [f"This result covers only capture {summary.capture}.", *part]
    else:
        notes = choice_notes(summary)
    if summary.replica_count > 1:
        notes.append(
            f"{summary.replica_count:,} replicas use the same rank numbers. Means cover all "
            "replicas, and ranks are compared within each replica."
        )
    if summary.repeat_count > 1:
        notes.append(
            f"A process was captured up to {summary.repeat_count:,} times, and its captures are "
            "added up."
        )
    if unnamed := summary.unnamed_kernel_count:
        notes.append(
            f"Kernels without a name: {unnamed:,} of {summary.kernel_count:,}. They are included "
            "in every total as (unnamed)."
        )
    return notes + _partial_notes(summary)


def _partial_notes(summary: Summary) -> list[str]:
    partial, notes = summary.partial_devices, []

    def these(count: int) -> str:
        if count < summary.device_count:
            return f"{count:,} of the {summary.device_count:,} devices"
        return "the device" if count == 1 else "the devices"

    if count := partial.without_kernels:
        notes.append(f"The files of {these(count)} do not list the kernels. {WHERE_KERNELS_ARE}")
    if count := partial.from_totals:
        notes.append(
            f"The time breakdown of {these(count)} comes from the profiler's own totals for each "
            "step."
        )
    if count := partial.without_breakdown:
        notes.append(
            f"The time breakdown of {these(count)} is unknown, because the files do not list all "
            "the work. The totals are in step_trace_time.csv or analysis.db."
        )
    if count := partial.without_copies:
        notes.append(
            f"The files of {these(count)} do not list memory copies, so copies are counted as idle "
            "time."
        )
    return notes
