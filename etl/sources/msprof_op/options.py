"""The options of `load` for operator captures, with the vendor's limits."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args

from opprof.etl.errors import UsageError, require_choice
from opprof.etl.sources.capture import Issue
from opprof.etl.sources.msprof_op.metrics import Metrics, ReplayMode, refusal
from opprof.etl.sources.msprof_op.plans import PLANS
from opprof.etl.sources.msprof_op.socs import require_family

MemoryVendor = Literal["default", "cj"]

_NAME_PATTERNS = re.compile(r"[\w*]+(\|[\w*]+)*", re.ASCII)
_CORE_IDS = re.compile(r"0*[1-4]?\d(\|0*[1-4]?\d)*", re.ASCII)
_MARK_ID = re.compile(r"\d{1,10}|0[xX][\da-fA-F]{1,8}", re.ASCII)
_MARK_NAME = re.compile(r"[\w\- ]{1,64}", re.ASCII)
_MOST_MARK_NAMES = 1024


@dataclass(frozen=True)
class OperatorOptions:
    """Each is None unless the user gave it. SQL reads them from `opprof_raw.captures`."""

    aic_metrics: Metrics | None = None
    replay_mode: str | None = None
    soc_version: str | None = None
    kernel_name: str | None = None
    launch_count: int | None = None
    launch_skip_before_match: int | None = None
    core_id: list[int] | None = None
    custom_input: dict[str, Any] | None = None
    plan: str | None = None
    core_mhz: float | None = None
    cores: int | None = None
    tick_khz: float | None = None
    memory_vendor: str | None = None
    block_dim: int | None = None

    def __post_init__(self) -> None:
        require_within("--launch-count", self.launch_count, 1, 5000)
        require_within("--launch-skip-before-match", self.launch_skip_before_match, 0, 1000)
        require_within("--core-mhz", self.core_mhz, 100, 10_000)
        require_within("--cores", self.cores, 1, 1000)
        require_within("--tick-khz", self.tick_khz, 1000, 10_000_000)
        require_within("--block-dim", self.block_dim, 1, 65_535)
        for option, value, choices in (
            ("--replay-mode", self.replay_mode, get_args(ReplayMode)),
            ("--memory-vendor", self.memory_vendor, get_args(MemoryVendor)),
            ("--plan", self.plan, tuple(PLANS)),
        ):
            if value is not None:
                require_choice(option, value, choices)
        if self.kernel_name is not None and not (
            len(self.kernel_name) < 1023 and _NAME_PATTERNS.fullmatch(self.kernel_name)
        ):
            raise UsageError(
                "--kernel-name accepts names that consist of letters, digits, _ and *, separated "
                "by |, with fewer than 1023 characters in total."
            )
        if self.soc_version is not None and (why := self.refusal(require_family(self.soc_version))):
            raise UsageError(why)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> OperatorOptions:
        names = stored.get("aic_metrics")
        return cls(**{**stored, "aic_metrics": names and Metrics(tuple(names))})

    @property
    def stored(self) -> dict[str, object]:
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        given["aic_metrics"] = self.aic_metrics and list(self.aic_metrics.names)
        return {name: value for name, value in given.items() if value is not None}

    def refusal(self, family: str) -> str | None:
        """Why these options cannot be those of a chip of this family, if they cannot."""
        if self.plan and PLANS[self.plan]["family"] != family:
            return f"--plan {self.plan} is for {PLANS[self.plan]['family']} chips, not {family}."
        if self.core_id and family == "310P":
            return "--core-id is not available on 310P chips, which count all cores together."
        return refusal(family, self.aic_metrics, self.replay_mode)


def unused_options(given: Iterable[str], used: set[str]) -> Iterator[Issue]:
    if unused := sorted(set(given) - used):
        names = ", ".join(f"--{name.replace('_', '-')}" for name in unused)
        yield Issue(
            "warning",
            "options_not_used",
            f"{names} can apply only to a capture from a device that has a dump/ folder.",
        )


def parse_options(
    aic_metrics: str | Iterable[str] | None = None,
    core_id: str | Iterable[int] | None = None,
    custom_input: str | os.PathLike[str] | None = None,
    **others: Any,
) -> dict[str, object]:
    return OperatorOptions(
        aic_metrics=parse_metrics(aic_metrics),
        core_id=parse_core_ids(core_id),
        custom_input=read_custom_input(custom_input),
        **others,
    ).stored


def parse_metrics(given: str | Iterable[str] | None) -> Metrics | None:
    if given is None:
        return None
    return Metrics.parse(given if isinstance(given, str) else ",".join(given))


def parse_core_ids(given: str | Iterable[int] | None) -> list[int] | None:
    if given is None:
        return None
    text = given if isinstance(given, str) else "|".join(map(str, given))
    if len(text) > 200 or not _CORE_IDS.fullmatch(text):
        raise UsageError("--core-id accepts numbers from 0 to 49, separated by |, such as '0|1|5'.")
    return sorted(set(map(int, text.split("|"))))


def read_custom_input(path: str | os.PathLike[str] | None) -> dict[str, Any] | None:
    """The trace's settings. They are stored, so that the file is not needed again."""
    if path is None:
        return None
    try:
        document = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read --custom-input {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--custom-input {path} is not JSON: {error}.") from error
    config = document.get("mc2_trace_config") if isinstance(document, dict) else None
    if not isinstance(config, dict):
        raise UsageError(f"--custom-input {path} has no object called mc2_trace_config.")
    has_block_time, names = config.get("enable_block_time", True), config.get("descid_display", {})
    if not isinstance(has_block_time, bool):
        raise UsageError(f"In {path}, enable_block_time must be true or false.")
    if not isinstance(names, dict) or len(names) > _MOST_MARK_NAMES:
        raise UsageError(f"In {path}, descid_display must map up to 1024 mark ids to names.")
    for mark, name in names.items():
        if not (_MARK_ID.fullmatch(mark) and isinstance(name, str) and _MARK_NAME.fullmatch(name)):
            raise UsageError(
                f"In {path}, descid_display has {mark!r}: {name!r}. Each entry needs a decimal or "
                "0x id, and a name of up to 64 letters, digits, spaces, - and _."
            )
    by_id = {str(int(mark, 16 if "x" in mark.lower() else 10)): names[mark] for mark in names}
    return {"enable_block_time": has_block_time, "descid_display": by_id}


def require_within(option: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{option} must be a number from {least} to {most}, not {value}.")
