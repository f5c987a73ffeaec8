"""A setting that a dump does not state outright, with what it rests on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Basis = Literal["option", "dump", "vendor_files", "default"]


@dataclass(frozen=True)
class Assumption:
    setting: str
    """As `sql/data/settings.csv` names it."""
    value: str | None
    source: Basis
    reason: str
    is_doubtful: bool = False
    """Whether another value is plausible, and would give other numbers."""

    @classmethod
    def given(cls, setting: str, value: str) -> Assumption:
        return cls(setting, value, "option", "The value was given as an option.")
