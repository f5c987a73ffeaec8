"""A change of some work's duration, as `--scale` gives it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from opprof.etl.errors import UsageError
from opprof.etl.wording import listed

MOST_FACTOR = 10**6
_OF_ONE_DEVICE = ("rank:", "device:")
_AFTER_FACTOR = re.compile(r"(=[\d.e+-]+),(?=[^,]*=)")
_LACKS = {
    "host": "The capture has no launches, so the host time cannot be scaled.",
    "module": "Modules need a PyTorch capture with with_stack or with_modules.",
    "communication": "The replayed steps have no communication operators.",
    "copies": "The replayed steps have no copies.",
}


@dataclass(frozen=True)
class Change:
    key: str
    factor: float

    @classmethod
    def parse(cls, text: str) -> Change:
        key, _, factor = text.rpartition("=")
        with suppress(ValueError):
            if key.strip() and 0 <= float(factor) <= MOST_FACTOR:
                return cls(key.strip(), float(factor))
        raise UsageError(
            "--scale must be KEY=FACTOR, such as op:MatMul=0.5, with a factor from 0 to "
            f"{MOST_FACTOR:,}, not {text!r}."
        )

    @property
    def is_of_one_device(self) -> bool:
        return self.key.lower().startswith(_OF_ONE_DEVICE)

    def __str__(self) -> str:
        return f"{self.key}={self.factor:g}"


def parse_changes(texts: Iterable[str]) -> list[Change]:
    """A comma after a factor begins another change. One in a name does not."""
    parts = (part for text in texts for part in _AFTER_FACTOR.sub("\\1\n", text).split("\n"))
    return [Change.parse(part) for part in parts]


def of_all_devices(changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if not change.is_of_one_device]


def matching(pattern: str, keys: Collection[str]) -> list[str]:
    """The key itself, or else those that it matches as a glob, in any case."""
    if pattern in keys:
        return [pattern]
    return [key for key in keys if fnmatchcase(key.lower(), pattern.lower())]


def unknown_key(pattern: str, keys: Collection[str]) -> UsageError:
    kind, _, name = pattern.lower().partition(":")
    alike = [key for key in keys if key.partition(":")[0] == kind]
    by_lower = {key.lower(): key for key in alike or keys}
    near = [key for lower, key in by_lower.items() if (name or kind) in lower]
    near = sorted(near, key=len) or [
        by_lower[lower] for lower in difflib.get_close_matches(pattern.lower(), by_lower, 5, 0.7)
    ]
    if not alike and kind in _LACKS:
        advice = _LACKS[kind]
    elif near and not pattern.lower().startswith(_OF_ONE_DEVICE):
        advice = f"Did you mean {listed(near, 5)}?"
    elif alike:
        advice = f"The available keys are {listed(sorted(alike, key=lambda key: (len(key), key)))}."
    else:
        kinds = {key.partition(":")[0]: key for key in sorted(keys, key=len, reverse=True)}
        advice = f"Examples of available keys: {listed(sorted(kinds.values()))}."
    return UsageError(f"--scale {pattern} matches nothing in the replayed steps. {advice}")
