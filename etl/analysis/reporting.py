"""The HTML report: one file that needs no network."""

from __future__ import annotations

import base64
import gzip
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from opprof.etl import wording
from opprof.etl.analysis import experiment_phrases, kernel_phrases, phrases
from opprof.etl.analysis.run_queries import RunQueries, opened_run
from opprof.etl.analysis.summarising import Summary, summarise
from opprof.etl.choice import Choice
from opprof.etl.database.connection import DEFAULT_DB, StrPath
from opprof.etl.database.limits import Limits
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.thresholds import fixed
from opprof.etl.errors import ExportError
from opprof.etl.files import put_in_place, require_writable, scratch_in
from opprof.etl.ranges import Numbers

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("charts.js", "job_charts.js", "kernel_charts.js", "experiments.js", "step.js")
_STYLES = ("report.css", "kernels.css")
_CHARTED = [
    *("causes", "steps", "ranks", "matrix", "timeline", "memory", "samples"),
    *("roofline", "cores", "pipes", "step_lanes"),
]
_MOST_OPS, _MOST_KERNELS, _MOST_OTHER_ROWS = 15, 10, 5
_MOST_BARS, _MOST_RANKS = 120, 64
_DEVICES_SHOWN = {"most": 64, "unusual": 12, "usual": 4}
"""A chart of more devices than `most` draws those furthest from the median, and those nearest."""
_MOST_SLICES, _MOST_CELLS = 400, 60_000
_MOST_DEVICES, _MOST_LANES, _MOST_SPANS = 4, 12, 30_000


@dataclass(frozen=True)
class ReportResult:
    path: Path
    size_bytes: int
    summary: Summary


def report(
    output: StrPath = "report.html",
    *,
    db: StrPath = DEFAULT_DB,
    run: str | None = None,
    job: int | None = None,
    capture: str | None = None,
    steps: Numbers | None = None,
    ranks: Numbers | None = None,
    window: str | None = None,
    phase: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> ReportResult:
    """Write the findings and charts of a job to one HTML file.

    By default, the report covers the latest job of the run that was loaded last. For a run of
    experiments, it has a table and a chart that compare them, unless `capture` selects one
    experiment by name. The keyword arguments are the options of `opprof report`.
    """
    path, choice = Path(output), Choice.of(steps, ranks, window, phase)
    require_replaceable(path)
    with _explained(path):
        limits = Limits.of(memory_limit, threads)
        with opened_run(db, run, job, choice, limits, capture) as queries:
            summary = summarise(queries, _MOST_OPS)
            if not summary.experiments:
                _ask_for_charts(queries, summary)
                _ask_for_step(queries, summary)
        page = _render(queries, summary).encode("utf-8", "replace")
        _write(path, page)
    return ReportResult(path, len(page), summary)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (
            "a part of the path is a file, not a folder"
            if isinstance(error, FileExistsError)
            else error.strerror
        )
        raise ExportError(f"Cannot write {path}: {cause}. Choose another file with -o.") from error


def require_replaceable(path: Path) -> None:
    with _explained(path):
        if path.is_dir():
            raise ExportError(
                f"{path} is a folder. Give -o a file name, such as {path / 'report.html'}."
            )
        if path.exists() and path.suffix.lower() not in (".html", ".htm"):
            raise ExportError(
                f"{path} already exists, and opprof replaces only .html files. Choose another file "
                "with -o."
            )
        require_writable(path)


def _ask_for_charts(queries: RunQueries, summary: Summary) -> None:
    has_work, has_launches = summary.breakdown is not None, summary.launch_count
    slices = max(min(_MOST_CELLS // max(summary.device_count, 1), _MOST_SLICES), 1)
    queries.ask("report.steps", when=summary.step_count, most=_MOST_BARS)
    queries.ask("report.ranks", when=summary.device_count > 1)
    queries.ask("report.collectives", top=_MOST_OTHER_ROWS)
    queries.ask("report.matrix", when=queries.answers["collectives"].rows, most=_MOST_RANKS)
    queries.ask("report.op_efficiency", when=summary.efficiency, top=_MOST_KERNELS)
    queries.ask("report.modules", when=summary.kernel_count, top=_MOST_OPS)
    queries.ask("report.timeline", when=has_work, slices=slices)
    queries.ask("report.gaps", when=has_work, top=_MOST_OTHER_ROWS)
    queries.ask("report.capabilities")
    queries.ask("report.memory", slices=_MOST_SLICES)
    queries.ask("report.memory_owners", top=_MOST_KERNELS)
    queries.ask("report.samples", slices=_MOST_SLICES // 2)
    queries.ask("report.roofline", when=has_launches, top=_MOST_KERNELS)
    queries.ask("report.cores", when=has_launches, top=_MOST_KERNELS)
    queries.ask("report.pipes", when=has_launches, most=_MOST_BARS)
    queries.ask("report.memory_paths", when=has_launches)
    queries.ask("report.hot_blocks", when=has_launches, top=_MOST_KERNELS)
    queries.ask("report.sample_reasons", when=has_launches)


def _ask_for_step(queries: RunQueries, summary: Summary) -> None:
    steps = queries.ask("report.typical_step", when=summary.breakdown)
    step = {"when": steps, "path_id": steps[0]["path_id"] if steps else 0}
    queries.ask("report.path_causes", **step)
    queries.ask("report.path_ops", **step, top=_MOST_KERNELS)
    limits = {"most_devices": _MOST_DEVICES, "most_lanes": _MOST_LANES, "most_spans": _MOST_SPANS}
    queries.ask("report.step_lanes", **step, **limits)


def _render(queries: RunQueries, summary: Summary) -> str:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(
        duration=wording.duration,
        percent=wording.percent,
        size=wording.size,
        number=wording.number,
        flop_count=wording.flop_count,
        counted=wording.counted,
        commas="{:,}".format,
    )
    script = _joined(_SCRIPTS)
    library, library_hash = _chart_library()
    if summary.experiments:
        page, charted, own = "experiments.html", ["experiments"], {"words": experiment_phrases}
    else:
        page, charted, own = "report.html", _CHARTED, _job_context(queries, summary)
    return jinja.get_template(page).render(
        **own,
        summary=summary,
        answers=queries.answers,
        is_part_of_time=queries.choice.is_by_time,
        place=phrases.place,
        threshold_note=phrases.threshold_note(summary),
        unchecked_place=phrases.unchecked_place,
        data={
            "parts": [(f"{row['cause']}_ns", row["title"]) for row in reference_table("causes")],
            "devices_shown": _DEVICES_SHOWN,
            "time_units": wording.TIME_UNITS,
            "size_units": wording.SIZE_UNITS,
            **{name: queries.answers[name].rows for name in charted},
        },
        style=_joined(_STYLES),
        script=script,
        library=library,
        script_hashes=[_hash(script), library_hash],
        version=version("opprof"),
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_PAGE / name).read_text("utf-8") for name in names)


def _job_context(queries: RunQueries, summary: Summary) -> dict[str, Any]:
    capabilities = {row["capability"] for row in queries.answers["capabilities"].rows}
    return {
        "is_on_gpus": "gpu" in capabilities,
        "is_parsed": "lacks_raw_data" in capabilities,
        "efficiency_note": phrases.efficiency_note(summary),
        "most_error": fixed("replay.error_ratio"),
        "hardware": phrases.hardware(summary),
        "kernel_words": kernel_phrases,
        "devices_note": _devices_note,
        "notes": [*phrases.scope_notes(summary), *filter(None, [phrases.step_note(summary)])],
    }


def _devices_note(rows: list[Any]) -> str:
    if len(rows) <= _DEVICES_SHOWN["most"]:
        return ""
    return (
        f" Of {len(rows):,} devices, the chart shows the {_DEVICES_SHOWN['unusual']} that differ "
        f"most from the median, and the {_DEVICES_SHOWN['usual']} that differ least. Use --ranks "
        "to select others."
    )


@cache
def _chart_library() -> tuple[str, str]:
    """It would take up nearly 5 MB as it is, so the page unpacks it."""
    packed = (_PAGE / "plotly.min.js.gz").read_bytes()
    return base64.b64encode(packed).decode(), _hash(gzip.decompress(packed).decode())


def _hash(script: str) -> str:
    """By which the page's security policy allows a script."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _write(path: Path, page: bytes) -> None:
    """An earlier report stays whole until the new one is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(path.parent) as scratch:
        draft = scratch / "report.html"
        draft.write_bytes(page)
        put_in_place(draft, path)
