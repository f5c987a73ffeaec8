"""What `msprof op` would collect, and the command line that makes it do so."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from opprof.etl.errors import UsageError
from opprof.etl.sources.msprof_op import plans
from opprof.etl.sources.msprof_op.metrics import Metrics, ReplayMode
from opprof.etl.sources.msprof_op.options import (
    OperatorOptions,
    parse_core_ids,
    parse_metrics,
    read_custom_input,
    require_within,
)
from opprof.etl.sources.msprof_op.socs import require_family

_RANGE_NAMES = re.compile(r"\w+(\|\w+)*", re.ASCII)
_LONGEST_OUTPUT, _LONGEST_RANGE_NAMES = 200, 1023


@dataclass(frozen=True)
class PlannedPass:
    """One run of the kernel. Event 0 means an unused counter, and None an unknown event."""

    number: int
    cube: list[int | None]
    """The events of the Cube cores. On a 310P, the events of its only kind of core."""
    vector: list[int | None]


@dataclass(frozen=True)
class CollectionPlan:
    family: str
    plan: str
    passes: list[PlannedPass]
    command: str
    """The `msprof op` command line, quoted for a POSIX shell."""


def plan(
    soc_version: str,
    *,
    aic_metrics: str | Iterable[str] | None = None,
    replay_mode: ReplayMode | None = None,
    plan: str | None = None,
    kernel_name: str | None = None,
    launch_count: int | None = None,
    launch_skip_before_match: int | None = None,
    core_id: str | Iterable[int] | None = None,
    custom_input: str | os.PathLike[str] | None = None,
    warm_up: int | None = None,
    mstx: bool | None = None,
    mstx_include: str | None = None,
    kill: bool | None = None,
    output: str | os.PathLike[str] | None = None,
    application: Sequence[str] = (),
) -> CollectionPlan:
    """Return the passes and the command line of `msprof op` for a chip and the given options.

    Raises `UsageError` for options that `msprof op` would reject.
    """
    options = OperatorOptions(
        soc_version=soc_version,
        aic_metrics=parse_metrics(aic_metrics),
        replay_mode=replay_mode,
        plan=plan,
        kernel_name=kernel_name,
        launch_count=launch_count,
        launch_skip_before_match=launch_skip_before_match,
        core_id=parse_core_ids(core_id),
        custom_input=read_custom_input(custom_input),
    )
    metrics = options.aic_metrics or Metrics.parse("Default")
    require_within("--warm-up", warm_up, 0, 500)
    _check_ranges(replay_mode, mstx, mstx_include)
    if options.core_id and "TimelineDetail" not in metrics.names:
        raise UsageError("`msprof op` accepts --core-id only with --aic-metrics TimelineDetail.")
    if output is not None and not 0 < len(os.fspath(output)) <= _LONGEST_OUTPUT:
        raise UsageError(f"--output must be a path of up to {_LONGEST_OUTPUT} characters.")
    family = require_family(soc_version)
    collected = _collected(plans.full_plan(plan or plans.CURRENT[family]), metrics, replay_mode)
    arguments = {
        "output": output,
        "aic-metrics": options.aic_metrics,
        "replay-mode": replay_mode,
        "kernel-name": kernel_name,
        "launch-count": launch_count,
        "launch-skip-before-match": launch_skip_before_match,
        "warm-up": warm_up,
        "mstx": _switch(mstx),
        "mstx-include": mstx_include,
        "kill": _switch(kill),
        "core-id": options.core_id and "|".join(map(str, options.core_id)),
        "custom-input": custom_input,
    }
    given = [f"--{name}={value}" for name, value in arguments.items() if value is not None]
    command = shlex.join(["msprof", "op", *given, *(application or ["APPLICATION"])])
    return CollectionPlan(family, collected.name, _passes(collected), command)


def _check_ranges(replay_mode: str | None, mstx: bool | None, names: str | None) -> None:
    if replay_mode == "range" and not mstx:
        raise UsageError("--replay-mode range replays mstx ranges, so it needs --mstx on.")
    if names is None:
        return
    if not mstx:
        raise UsageError("--mstx-include needs --mstx on.")
    if len(names) > _LONGEST_RANGE_NAMES or not _RANGE_NAMES.fullmatch(names):
        raise UsageError(
            "--mstx-include accepts names that consist of letters, digits and _, separated by |."
        )


def _collected(full: plans.Plan, metrics: Metrics, replay_mode: str | None) -> plans.Plan:
    if collected := plans.collected(full, metrics, replay_mode or "kernel"):
        return collected
    if not plans.packs_subsets(full):
        raise UsageError(
            f"opprof does not know how plan {full.name} assigns a subset of the metric groups to "
            "passes."
        )
    raise UsageError(
        f"In application replay, {metrics} causes a buffer overflow in msprof op. Use "
        "--aic-metrics Default, which includes all these groups."
    )


def _passes(collected: plans.Plan) -> list[PlannedPass]:
    by_core = [
        [[int(text.rstrip("?")) if text != "?" else None for text in slots] for slots in passes]
        for passes in collected.passes.values()
    ]
    pairs = zip_longest(by_core[0], by_core[1] if len(by_core) > 1 else [])
    return [PlannedPass(n, cube or [], vector or []) for n, (cube, vector) in enumerate(pairs, 1)]


def _switch(is_on: bool | None) -> str | None:
    return None if is_on is None else "on" if is_on else "off"
