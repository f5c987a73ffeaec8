"""The unit of work of a parallel load: a capture, decoded and correlated into its own file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from opprof.etl.cache import code_digest
from opprof.etl.database.blank import bare_database
from opprof.etl.database.connection import transaction, writing
from opprof.etl.database.filling import correlate
from opprof.etl.database.limits import Limits
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import blamed_on, store
from opprof.etl.progress import no_progress
from opprof.etl.sources.capture import has_raw_data
from opprof.etl.sources.found import Found


@dataclass(frozen=True)
class Work:
    place: Found
    options: LoadOptions
    limits: Limits
    loaded: frozenset[int]
    """The fingerprints of the captures that need no decoding."""


def stage(work: Work, file: Path) -> bool:
    """Returns False, and writes nothing, if the capture is loaded already."""
    with blamed_on(work.place):
        capture = work.place.open(work.options.own(work.place.source))
    # Parsed files can be alike in several captures, if they are empty.
    if work.loaded.intersection(capture.fingerprints[: None if has_raw_data(capture) else 1]):
        return False
    with (
        writing(file, bare_database, work.limits) as connection,
        blamed_on(work.place),
        transaction(connection),
    ):
        store(work.place, capture, work.options, no_progress, Runner(connection), 1)
        correlate(Runner(connection), capture.fingerprints[:1])
    return True


def stage_remotely(work: Work, digest: str) -> bytes | None:
    """On a machine that shares only the capture with the writer."""
    if digest != code_digest():
        raise CaptureError(f"{work.place.root} went to a worker that runs another opprof.")
    if not work.place.root.exists():
        raise CaptureError(f"A worker cannot see {work.place.root}. It needs shared storage.")
    with scratch_in() as scratch:
        file = scratch / "staged.duckdb"
        return file.read_bytes() if stage(work, file) else None
