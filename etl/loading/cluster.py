"""Staging captures on a Dask cluster, which schedules them and repeats what a lost worker had."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from opprof.etl.cache import code_digest
from opprof.etl.database.limits import Limits
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.loading.staging import Work, stage_remotely
from opprof.etl.loading.workers import Awaited, Workers

_PATIENCE_SECONDS = 30


@contextmanager
def dask_workers(address: str, limits: Limits) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask. Run: pip install 'opprof[cluster]'") from None

    def submit(work: Work, file: Path) -> Awaited:
        future = client.submit(stage_remotely, work, code_digest(), pure=False)

        def wait() -> bool:
            try:
                content = future.result()
            except distributed.KilledWorker:
                raise CaptureError(
                    f"Every Dask worker that tried to load {work} died. Give the workers more "
                    "memory."
                ) from None
            except (CancelledError, OSError) as error:
                raise CaptureError(
                    f"The result for {work} was not received from {address}: {error}"
                ) from error
            finally:
                future.release()
            return content is not None and file.write_bytes(content) > 0

        return wait

    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CaptureError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise CaptureError(f"{address} has no worker. Run: dask worker {address}") from None
        _require_same_opprof(client)
        yield Workers(sum(client.nthreads().values()), limits, submit, are_local=False)


def _require_same_opprof(client: Any) -> None:
    """Each piece of work checks again, since a worker can join later."""

    # A local function travels whole, so a worker without opprof can run it too.
    def digest() -> str:
        from opprof.etl.cache import code_digest

        return code_digest()

    answers = client.run(digest, on_error="return")
    if others := sorted(worker for worker, answer in answers.items() if answer != code_digest()):
        raise CaptureError(
            f"These workers have another version of opprof, or no opprof: {', '.join(others)}. "
            "Install this version on the workers, and restart them."
        )
