"""Telling a chip's family from its SoC version."""

from __future__ import annotations

import re
from functools import cache

from opprof.etl.errors import UsageError
from opprof.etl.reference import reference_table


@cache
def family_of(soc_version: str) -> str | None:
    socs = reference_table("socs")
    matching = (soc for soc in socs if re.fullmatch(soc["pattern"], soc_version, re.IGNORECASE))
    return next((soc["family"] for soc in matching), None)


def require_family(soc_version: str) -> str:
    if family := family_of(soc_version):
        return family
    raise UsageError(
        f"--soc-version {soc_version!r} is no chip that `msprof op` runs on. "
        "Give a name such as Ascend910B4, Ascend910_9392, Ascend310P3 or Ascend950PR_9599."
    )
