"""Telling a chip's family from its SoC version."""

from __future__ import annotations

import re
from functools import cache

from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import UsageError


def family_of(soc_version: str) -> str | None:
    return _row(soc_version).get("family")


def is_listed(soc_version: str) -> bool:
    """Whether it names one chip, and not just a family."""
    return bool(_row(soc_version).get("cube_cores"))


def require_family(soc_version: str) -> str:
    if family := family_of(soc_version):
        return family
    raise UsageError(
        f"--soc-version {soc_version!r} is not a chip that `msprof op` runs on. Give a name such "
        "as Ascend910B4, Ascend910_9392, Ascend310P3 or Ascend950PR_9599."
    )


@cache
def _row(soc_version: str) -> dict[str, str]:
    socs = reference_table("socs")
    return next((soc for soc in socs if re.fullmatch(soc["pattern"], soc_version, re.I)), {})
