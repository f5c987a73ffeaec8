"""Which chips opprof can read."""

from __future__ import annotations

from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import CaptureError
from opprof.etl.sources.msprof.metadata import Folder


def scheduler_of(folder: Folder) -> str:
    """The kind of task scheduler, which decides the layouts. Other chips are refused."""
    chips = reference_table("chips")
    chip = next((row for row in chips if int(row["chip_id"]) == folder.chip_id), None)
    if chip and chip["family"]:
        return chip["scheduler"]
    supported = sorted({row["chip"] for row in chips if row["family"]})
    found = f"the {chip['chip']} chip" if chip else "an unknown chip"
    raise CaptureError(
        f"{folder.file('info')} is from {found} (platform_version {folder.chip_id}). opprof reads "
        f"{', '.join(supported)}. For this chip, use `msprof --export=on`."
    )
