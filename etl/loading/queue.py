"""Feeding the writer: from folders, archives and databases, with workers a few captures ahead."""

from __future__ import annotations

import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from opprof.etl.database.connection import ForeignFileError, reading
from opprof.etl.database.versions import up_to_date
from opprof.etl.engine.thresholds import changed_in
from opprof.etl.errors import CaptureError, DatabaseError
from opprof.etl.loading.inputs import Archive, Database, Input, batches_of, note_search
from opprof.etl.loading.loader import Loader
from opprof.etl.loading.merging import blamed_if_damaged
from opprof.etl.loading.staging import Work
from opprof.etl.loading.workers import Workers
from opprof.etl.progress import Progress, part_of
from opprof.etl.sources.archives import unpack
from opprof.etl.sources.discovery import find_captures
from opprof.etl.sources.found import Found
from opprof.etl.sources.skipped import link_in_archive

_Turn = Callable[[], None]
"""What the writer does when an input's turn has come."""


@dataclass(frozen=True)
class Queue:
    loader: Loader
    workers: Workers | None
    scratch: Path
    batch_count: int
    """The most small captures that go together."""

    def run(self, inputs: list[Input], progress: Progress) -> None:
        ahead = 2 * self.workers.count if self.workers else 0
        waiting = deque[_Turn]()
        for turn in self._turns(inputs, progress):
            waiting.append(turn)
            if len(waiting) > ahead:
                waiting.popleft()()
        for turn in waiting:
            turn()

    def _turns(self, inputs: Sequence[Input], progress: Progress) -> Iterator[_Turn]:
        batches = batches_of(inputs, self.batch_count)
        for index, batch in enumerate(batches):
            first, share = batch[0], part_of(progress, index, len(batches))
            if isinstance(first, Archive):
                yield from self._unpack(first.path, share)
            elif isinstance(first, Database):
                yield partial(self._merge, first.path, share)
            else:
                yield self._begin(cast(list[Found], batch), share)

    def _begin(self, places: list[Found], progress: Progress) -> _Turn:
        loader, workers = self.loader, self.workers
        # Another machine cannot see where an archive was unpacked.
        if not workers or (places[0].archive and not workers.are_local):
            return partial(loader.add, places, progress)
        file = self._new_folder() / "staged.duckdb"
        loaded, thresholds = loader.loaded_fingerprints(), changed_in(loader.connection)
        work = Work(places, loader.options, workers.limits, loaded, thresholds)
        is_staged = workers.submit(work, file)

        def finish() -> None:
            progress(f"Waiting for {places[0].name}", 0)
            with loader.noting_failure():
                if is_staged():
                    loader.merge(file, progress)
                else:
                    loader.add(places, progress)
            shutil.rmtree(file.parent)

        return finish

    def _unpack(self, archive: Path, progress: Progress) -> Iterator[_Turn]:
        scratch = self._new_folder()
        if not self.workers:
            progress(f"Unpacking {archive.name}", 0)
        with self.loader.noting_failure():
            folder, links = unpack(archive, scratch)
            search = find_captures(folder, is_unpacked=True)
            search.skipped.extend(link_in_archive(folder / name) for name in links)
            loader = self.loader
            note_search(search, loader.options, loader.result, loader.failures, (folder, archive))
            found = [replace(place, archive=archive) for place in search.found]
            yield from self._turns(found, progress)
        yield partial(shutil.rmtree, scratch)

    def _merge(self, db: Path, progress: Progress) -> None:
        with self.loader.noting_failure():
            try:
                _require_captures(db)
                with (
                    blamed_if_damaged(db, self.loader.limits),
                    up_to_date(db, self.loader.limits, self.scratch) as current,
                ):
                    self.loader.merge(current, progress)
            except ForeignFileError as error:
                raise CaptureError(
                    f"{db} is not an opprof database. Give a file that `opprof load` created."
                ) from error
            except DatabaseError as error:
                raise CaptureError(str(error)) from error

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))


def _require_captures(db: Path) -> None:
    with reading(db) as connection:
        if not connection.sql("FROM opprof_raw.captures LIMIT 1").fetchall():
            raise CaptureError(
                f"{db} contains no capture. If it is a copy, and there is a .wal file next to the "
                "original, copy the .wal file too."
            )
