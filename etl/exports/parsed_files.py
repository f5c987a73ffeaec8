"""Telling the vendor's parsed files, which may be a user's only copy, from an earlier export.

opprof's JSON and SQLite files carry its mark. Its CSV files are made to look like the vendor's.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.errors import ExportError
from opprof.etl.exports.reports import ANALYSIS_FOLDER, CANN_FOLDER, PYTORCH_FOLDER
from opprof.etl.exports.sqlite_file import is_of_capture
from opprof.etl.sources.discovery import known_file
from opprof.etl.sources.parsed import forms
from opprof.etl.sources.sqlite_mark import is_own_sqlite
from opprof.etl.sources.text.traces import head_of, is_exported_object

_LANE_NAMES_BYTES = 2**22
"""The mark of a trace comes after them."""
_JSON_ROWS = '[\n\t{"'
"""How DuckDB begins them. A user's view can have the very words that show a trace."""
_OBJECT = re.compile(r"(profiler_(info(_\d+)?|metadata)|communication(_matrix)?)\.json")
_STAMP = re.compile(r"_(\d{14})\.")


def require_no_parsed_files(
    folder: Path, stamp: str, tables: Mapping[Path, Callable[[], bool]]
) -> None:
    """For each CSV file of the capture, `tables` says whether it would get just its bytes."""
    files = list(_with_vendor_names(folder, tables))
    marked = [path for path in files if _is_marked(path)]
    # A SQLite file whose name has no stamp is written without CSV files.
    witnesses = [path for path in marked if path.suffix != ".db" or _STAMP.search(path.name)]
    exports = {(folder, stamp), *map(_export_of, witnesses)}
    for path in files:
        if path.suffix == ".csv":
            is_own = _export_of(path) in exports or (path in tables and tables[path]())
        elif _OBJECT.fullmatch(path.name):
            is_own = is_exported_object(path)
        elif path.suffix == ".db":
            # Those of the first release have no mark.
            is_unmarked = _export_of(path) == (folder, stamp) and any(folder.glob("*/info.json.*"))
            is_own = path in marked or is_unmarked
        else:
            is_spoilt = _export_of(path) == (folder, stamp) and not _is_read(path)
            is_own = path in marked or is_spoilt or forms.form_of(path) == forms.SUMMARY
        if not is_own:
            raise _refusal(path)


def require_no_stale_databases(folder: Path, stamp: str) -> None:
    """The vendor's tools would read them, and not the text files that are written beside them."""
    for name in (PYTORCH_FOLDER, ANALYSIS_FOLDER):
        for path in sorted((folder / name).glob("*.db")):
            if is_own_sqlite(path) and not is_of_capture(path, stamp):
                raise ExportError(
                    f"{path} was exported from another capture, and msprof-analyze would read it "
                    "instead of the new files. Choose another folder with -o, or remove the "
                    "earlier export."
                )


def require_no_parsed_file(path: Path) -> None:
    """For a file whose name is not the vendor's, but which a user may have given to one."""
    if _is_read(path) and not (_is_marked(path) or head_of(path).startswith(_JSON_ROWS)):
        raise _refusal(path)


def _with_vendor_names(folder: Path, written: Collection[Path]) -> Iterator[Path]:
    for name in (".", PYTORCH_FOLDER, CANN_FOLDER, ANALYSIS_FOLDER):
        paths = sorted((folder / name).iterdir()) if (folder / name).is_dir() else []
        for path in filter(Path.is_file, paths):
            is_read = forms.VENDOR_NAME.fullmatch(path.name) or _OBJECT.fullmatch(path.name)
            if is_read or (path in written and path.suffix == ".csv"):
                yield path


def _export_of(path: Path) -> tuple[Path, str | None]:
    """What the files that were written together share."""
    stamp = _STAMP.search(path.name)
    return path.parent, stamp[1] if stamp else None


def _is_marked(path: Path) -> bool:
    if path.suffix in (".csv", ".db"):
        return is_own_sqlite(path)
    return '\n{"name":"time_origin",' in head_of(path, _LANE_NAMES_BYTES)


def _is_read(path: Path) -> bool:
    known = known_file(path)
    return known is not None and known[1] not in (forms.UNREADABLE, forms.CLUSTER_TRACE)


def _refusal(path: Path) -> ExportError:
    return ExportError(
        f"{path} looks like the profiler's own output, which opprof never overwrites or mixes with "
        "an export. Choose another folder with -o."
    )
