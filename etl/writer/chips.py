"""The chips that captures can be written for."""

from __future__ import annotations

from dataclasses import dataclass, field

from opprof.etl.errors import UsageError
from opprof.etl.writer.files import Machine

_HOST_HZ = 100_000_000
_ONE_KIND_OF_CORE = {"AI_VECTOR_CORE": "AI_CORE", "MIX_AIC": "AI_CORE"}
_PIPES = ("PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55")
_PIPES_310B = ("PipelineExecuteUtilization", "0x12c,0x49,0x4a,0x9,0x302,0xc,0xd,0x303")
_PIPES_950 = ("PipeUtilization", "0x501,0x301,0x1,0x701,0x202,0x203,0x34,0x35,0x714")
_VECTOR_PIPES = (42, 0, 24, 0, 62, 28, 4, 0)


@dataclass(frozen=True)
class Chip:
    machine: Machine
    cube_percents: tuple[int, ...] = (3, 72, 30, 45, 68, 12, 6, 0)
    """Each counter of a made-up cube kernel, as a share of its cycles."""
    vector_percents: tuple[int, ...] = _VECTOR_PIPES
    stand_in_cores: dict[str, str] = field(default_factory=dict)
    """What runs a kernel whose kind of core the chip lacks."""


def _machine(
    chip_id: int, device_hz: int, core_mhz: int, cores: tuple[int, int], metrics: tuple[str, str]
) -> Machine:
    return Machine(
        chip_id=chip_id,
        host_hz=_HOST_HZ,
        device_hz=device_hz,
        core_mhz=core_mhz,
        cube_cores=cores[0],
        vector_cores=cores[1],
        cube_metrics=metrics,
        vector_metrics=metrics,
        settings={} if cores[1] else {"aiv_profiling": "off"},
    )


CHIPS = {
    "910B": Chip(
        Machine(host_hz=_HOST_HZ, device_hz=50_000_000, core_mhz=1800),
        cube_percents=(72, 0, 30, 45, 68, 12, 6, 0),
    ),
    "310B": Chip(
        _machine(7, 48_000_000, 1250, (1, 1), _PIPES_310B),
        cube_percents=(3, 72, 0, 30, 45, 68, 12, 10),
        vector_percents=(42, 0, 0, 24, 0, 62, 28, 0),
        stand_in_cores={"MIX_AIC": "AI_CORE"},
    ),
    "310P": Chip(_machine(4, 38_400_000, 1080, (8, 0), _PIPES), stand_in_cores=_ONE_KIND_OF_CORE),
    "910A": Chip(_machine(1, 100_000_000, 1000, (32, 0), _PIPES), stand_in_cores=_ONE_KIND_OF_CORE),
    "950": Chip(
        _machine(15, 1_000_000_000, 1650, (32, 64), _PIPES_950),
        cube_percents=(0, 72, 30, 45, 68, 0, 6, 0, 12),
        vector_percents=(*_VECTOR_PIPES, 0),
    ),
}


def chip_named(name: str) -> Chip:
    if (chip := CHIPS.get(str(name).upper())) is None:
        raise UsageError(f"There is no chip {name!r}. Choose from {', '.join(CHIPS)}.")
    return chip
