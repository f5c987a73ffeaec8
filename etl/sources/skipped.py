"""What looks like a capture but gives none, with the reason."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources import archives
from opprof.etl.sources.torch_npu.capture import FRAMEWORK, KEEP_RAW_DATA, VENDOR_OUTPUT

CAPTURE_NAME = re.compile(r"\.?((OP)?PROF_.+|.+_ascend_(pt|ms))")
REPORT_NAME = re.compile(
    r"(op_summary|op_statistic|task_time|api_statistic|kernel_details|OpBasicInfo).*\.csv"
    r"|(msprof|trace_view|ascend_(pytorch|mindspore)_profiler).*\.(db|json)(\.gz)?"
    r"|.*\.pt\.trace\.json(\.gz)?|communication(_matrix)?\.json|analysis\.db|visualize_data\.bin"
)


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str
    """It follows the path in a sentence."""
    is_lost: bool = False
    """Whether a capture was there and is not to be had, which `--strict` refuses."""

    def __str__(self) -> str:
        return f"{self.path} {self.reason}"


def bad_link(link: Path) -> Skipped:
    is_capture = bool(CAPTURE_NAME.fullmatch(link.name))
    return Skipped(link, f"is {why_unreadable(link)}, so nothing is loaded from it.", is_capture)


def link_in_archive(link: Path) -> Skipped:
    reason = "is a link or a device, and was not unpacked. `tar -h` packs what a link leads to."
    return Skipped(link, reason, bool(CAPTURE_NAME.fullmatch(link.name)))


def unopened_file(path: Path, is_unpacked: bool) -> Skipped | None:
    """None if it is not an archive or a database."""
    if archives.has_other_suffix(path):
        return Skipped(path, f"was not opened. {archives.OTHER_FORMAT}")
    if not archives.has_suffix(path) and path.suffix != ".duckdb":
        return None
    if is_unpacked:
        return Skipped(path, "was not opened, since it is inside an archive. Unpack that first.")
    if path.suffix == ".duckdb":
        pattern = path.with_name("*.duckdb")
        return Skipped(path, f"was not opened. To merge databases, give {pattern}.")
    return Skipped(path, "was not opened. To load it, name it.")


def only_reports(folder: Path, report: Path) -> Skipped:
    if report.parent.name == VENDOR_OUTPUT:
        return Skipped(folder, f"holds the framework's reports but no raw data. {KEEP_RAW_DATA}")
    if "simulator" in report.relative_to(folder.parent).parts:
        return Skipped(folder, "holds the simulator's output, which opprof does not read.")
    if ".pt.trace." in report.name:
        return Skipped(folder, f"holds a trace ({report.name}), and opprof reads only raw data.")
    return Skipped(
        folder,
        f"holds the vendor's reports ({report.name}) but no raw data. Copy the whole PROF_* "
        "folder with its host/ and device_*/, or the OPPROF_* folder with its dump/.",
    )


def failed_run(folder: Path) -> Skipped:
    reason = "holds no raw data. The profiler failed or was killed, or the copy is incomplete."
    return Skipped(folder, reason, is_lost=True)


def stray_records(folder: Path) -> Skipped:
    return Skipped(folder, "holds raw records, but only folders named host or device_N are read.")


def hidden_captures(folder: Path) -> Skipped:
    return Skipped(folder, "is hidden, and was not searched. To load it, name it.")


def unread_framework_files(folder: Path, names: list[str]) -> Skipped:
    listed = ", ".join(names[:3]) + ", ..." * (len(names) > 3)
    return Skipped(
        folder,
        f"has files that were not read ({listed}), so their operators and steps are missing. "
        "opprof reads only those of torch_npu's profiler, and not MindSpore's.",
    )


def framework_beside(capture: Path) -> Skipped:
    return Skipped(
        capture.with_name(FRAMEWORK),
        f"was not read, so there are no operators. Load {capture.parent} to include it.",
    )
