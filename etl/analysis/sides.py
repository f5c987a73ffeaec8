"""Finding what BASE or NEW stands for: a run, a database file, or captures to load."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.database.connection import StrPath, reading
from opprof.etl.database.runs import chosen_run, runs_of
from opprof.etl.database.schema import is_current
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.sources.archives import is_archive
from opprof.etl.sources.discovery import find_captures, known_file
from opprof.etl.wording import listed

if TYPE_CHECKING:
    from opprof.etl.loading.loader import LoadResult


@dataclass(frozen=True)
class SideInput:
    db: Path
    capture_ids: list[int]
    origin: str
    """In words, so that the reader sees how a name was understood."""
    is_loaded_now: bool = False
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


class SideFinder:
    def __init__(self, db: Path) -> None:
        self._db = db
        self._known: dict[Path, dict[str, list[int]]] = {}
        self.outdated: set[Path] = set()
        """The databases that it has looked into, and that another version wrote."""

    def find(self, given: StrPath, load: Callable[[Path], LoadResult]) -> SideInput:
        """A run comes before a path of the same name."""
        name = os.fspath(given)
        if not name:
            raise UsageError("BASE and NEW cannot be empty. Give a run, a database or a capture.")
        # What is plainly a path is not looked up, since the database may be busy.
        may_be_run = isinstance(given, str) and not name.startswith(("./", "../", "/"))
        runs = self._runs(self._db) if may_be_run and self._db.exists() else {}
        if name in runs:
            self._require_no_other_captures(name, set(runs[name]))
            return self._run_in(self._db, name)
        try:
            side_input = self._at_path(name, load)
        except OSError as error:
            raise CaptureError(f"Cannot read {name}: {error.strerror}.") from error
        if side_input is None:
            known = f" Its runs are {listed(list(runs))}." if runs else ""
            raise CaptureError(f"{name} is not a file, a folder or a run of {self._db}.{known}")
        return side_input

    def _at_path(self, name: str, load: Callable[[Path], LoadResult]) -> SideInput | None:
        path = Path(name)
        if path.is_dir() or known_file(path) or is_archive(path):
            result = load(path)
            capture_ids = [loaded.capture.capture_id for loaded in result.captures]
            origin = f"the captures in {name}"
            return SideInput(result.db, capture_ids, origin, True, result.warnings, result.skipped)
        if path.is_file():
            return self._run_in(path, None)
        for colon in (index for index, letter in enumerate(name) if letter == ":"):
            if Path(name[:colon]).is_file():
                return self._run_in(Path(name[:colon]), name[colon + 1 :])
        return None

    def _runs(self, db: Path) -> dict[str, list[int]]:
        if db not in self._known:
            with reading(db) as connection:
                self._known[db] = runs_of(connection)
                if not is_current(connection):
                    self.outdated.add(db)
        return self._known[db]

    def _run_in(self, db: Path, run: str | None) -> SideInput:
        runs = self._runs(db)
        if run is None and len(runs) > 1:
            raise UsageError(
                f"{db} has {len(runs)} runs: {listed(list(runs))}. Select one run, as in "
                f"{db}:{next(iter(runs))}. To combine several paths into one run, load them with "
                "--run."
            )
        run = chosen_run(runs, run, db)
        return SideInput(db, runs[run], f"run {run} of {db}")

    def _require_no_other_captures(self, run: str, loaded: set[int]) -> None:
        """A run is named after its folder, which may since have been filled by a newer job."""
        if not Path(run).is_dir():
            return
        for place in find_captures(Path(run)).found:
            try:
                is_loaded = bool(loaded & set(place.open({}).fingerprints))
            except (CaptureError, OSError):
                is_loaded = False
            if not is_loaded:
                raise UsageError(
                    f"{run} is both a run of {self._db} and a folder with different captures. "
                    f"Write {self._db}:{run} for the run, or ./{run} for the folder."
                )
