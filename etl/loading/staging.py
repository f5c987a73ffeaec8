"""The unit of work of a parallel load: a batch, decoded and correlated into its own file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from opprof.etl.cache import code_digest
from opprof.etl.database.blank import bare_database
from opprof.etl.database.drafting import drafting
from opprof.etl.database.filling import correlate
from opprof.etl.database.limits import Limits
from opprof.etl.engine import thresholds
from opprof.etl.engine.runners import side_by_side
from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import blamed_on, store
from opprof.etl.progress import no_progress
from opprof.etl.sources.capture import has_raw_data
from opprof.etl.sources.found import Found


@dataclass(frozen=True)
class Work:
    places: list[Found]
    options: LoadOptions
    limits: Limits
    loaded: frozenset[int]
    """The fingerprints of the captures that need no decoding."""
    thresholds: thresholds.Changed
    """Those of the writer's database."""

    def __str__(self) -> str:
        more = f" and {len(self.places) - 1} more" if self.places[1:] else ""
        return f"{self.places[0].root}{more}"


def stage(work: Work, file: Path) -> bool:
    """Returns False if they are left to the writer: if one is loaded already, or is at fault."""
    try:
        return _stage(work, file)
    except CaptureError:
        if len(work.places) == 1:
            raise
        return False


def _stage(work: Work, file: Path) -> bool:
    with blamed_on(work.places[0]):
        captures = [place.open(work.options.own(place.source)) for place in work.places]
    seen, is_whole = set(work.loaded), False
    for capture in captures:
        # Parsed files can be alike in several captures, if they are empty.
        if seen.intersection(capture.fingerprints[: None if has_raw_data(capture) else 1]):
            return False
        seen.update(capture.fingerprints)
    with (
        drafting(file, bare_database(), work.limits, lambda: is_whole) as connection,
        blamed_on(work.places[0]),
        side_by_side(connection, work.limits.statements_at_once) as runner,
    ):
        thresholds.store(connection, work.thresholds)
        for number, (place, capture) in enumerate(zip(work.places, captures, strict=True), 1):
            store(place, capture, work.options, no_progress, runner, number)
        runner.finish()
        correlate(runner, [capture.fingerprints[0] for capture in captures])
        is_whole = True
    return True


def stage_remotely(work: Work, digest: str) -> bytes | None:
    """On a machine that shares only the captures with the writer."""
    if digest != code_digest():
        raise CaptureError(f"{work} was sent to a worker that runs another version of opprof.")
    if unseen := [place.root for place in work.places if not place.root.exists()]:
        raise CaptureError(
            f"A worker cannot see {unseen[0]}. Put the captures on storage that all workers share."
        )
    with scratch_in() as scratch:
        file = scratch / "staged.duckdb"
        return file.read_bytes() if stage(work, file) else None
