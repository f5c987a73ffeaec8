"""`--only msprof_output`: a system capture's reports in the folders that msprof has them in.

msprof-analyze finds them only there. A full export has promised them a place in the root.
"""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.exports.options import Format
from opprof.etl.exports.reports import (
    CANN_FOLDER,
    REPORTS,
    Communication,
    DeviceFiles,
    VendorReport,
)

MSPROF_OUTPUT = "msprof_output"


@dataclass(frozen=True, kw_only=True)
class _Moved(VendorReport):
    """A trace is never zipped there, since the vendor's tools would not find it."""

    layout = "system"
    report: VendorReport

    @property
    def template(self) -> str:
        return self.report.template

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{CANN_FOLDER}/{self.report.file_name(stamp, format)}"

    def copy_options(self, format: Format) -> str:
        return self.report.copy_options(format)


OUTPUT_REPORTS = (
    *(_Moved(MSPROF_OUTPUT, report=report) for report in REPORTS if report.layout == "msprof"),
    *(Communication(MSPROF_OUTPUT, report.view) for report in REPORTS if report.layout == "system"),
    DeviceFiles(MSPROF_OUTPUT),
)
