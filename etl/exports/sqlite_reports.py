"""The SQLite files that MindStudio Insight and msprof-analyze read. A full export has none."""

from __future__ import annotations

import shutil
from dataclasses import dataclass

from opprof.etl.exports.draft import Draft, Drafted
from opprof.etl.exports.options import Format
from opprof.etl.exports.reports import ANALYSIS_FOLDER, DEVICE_FILES, PYTORCH_FOLDER, VendorReport
from opprof.etl.exports.sqlite_file import Schema, drop_column, write_sqlite

SQLITE, PYTORCH_SQLITE = "sqlite", "pytorch/sqlite"

_CANN = Schema("msprof", "export.vendor.msprof.sqlite", "export.vendor.msprof.sqlite.enums")
_ANALYZER = Schema("communication_analyzer", "export.vendor.msprof.analyzer")
_FRAMEWORK = Schema("torch_npu", "export.vendor.torch_npu.sqlite")
_ANALYSIS = Schema("analysis", "export.vendor.torch_npu.analysis")


class SqliteFiles(VendorReport):
    """Those of a system capture: its timeline, and the analysis of its communication."""

    layout = "system"

    @property
    def template(self) -> str:
        return f"{_CANN.templates}.meta_data"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"msprof_{stamp}.db"

    def drafts(self, draft: Draft) -> Drafted:
        if _has_timeline(draft):
            yield self.file_name(draft.stamp, draft.format), write_sqlite(draft, _CANN)
            yield from draft.texts(DEVICE_FILES)
        if row_count := write_sqlite(draft, _ANALYZER):
            yield f"{ANALYSIS_FOLDER}/communication_analyzer.db", row_count


@dataclass(frozen=True)
class _PyTorchFiles(SqliteFiles):
    layout = "torch_npu"
    has_msprof_file: bool = False
    """Insight looks no further than that file, so it is a copy of torch_npu's, operators too."""

    def drafts(self, draft: Draft) -> Drafted:
        if _has_timeline(draft):
            yield from self._timelines(draft)
        if row_count := write_sqlite(draft, _ANALYSIS):
            yield f"{PYTORCH_FOLDER}/analysis.db", row_count

    def _timelines(self, draft: Draft) -> Drafted:
        row_count = write_sqlite(draft, _CANN, _FRAMEWORK)
        if self.has_msprof_file:
            copy = draft.path.with_name("copy.db")
            shutil.copyfile(draft.path, copy)
            yield self.file_name(draft.stamp, draft.format), row_count
            yield from draft.texts(DEVICE_FILES)
            copy.replace(draft.path)
        (file,) = draft.evaluator.rows(f"{_FRAMEWORK.templates}.file")
        if file["lacks_op_state"]:
            drop_column(draft.path, "COMPUTE_TASK_INFO", "opState")
        yield f"{PYTORCH_FOLDER}/{file['name']}", row_count


def _has_timeline(draft: Draft) -> bool:
    return not draft.evaluator.rows("derived.trace.unlisted_work")


SQLITE_REPORTS = (
    SqliteFiles(SQLITE),
    _PyTorchFiles(SQLITE, has_msprof_file=True),
    _PyTorchFiles(PYTORCH_SQLITE),
)
