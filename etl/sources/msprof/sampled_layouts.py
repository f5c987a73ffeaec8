"""What a device samples of its caches, buses, links and cores, after `msparser/` of msprof."""

from __future__ import annotations

from dataclasses import replace

from opprof.etl.sources.msprof.device_layouts import STARS_SOC
from opprof.etl.sources.records.layout import Field, Layout, Tag, numbered

_ELAPSED = Field("elapsed_us", "i8", 0, "Time since the device's anchor.")
_TICK = Field("tick", "i8", 8, "Device counter when the sample was taken.")
_UPTIME_DOC = "The device's monotonic clock when the sample was taken."


def _in_a_row(names: str, type: str, at: int, doc: str) -> tuple[Field, ...]:
    """`doc` has a place for each one's name."""
    fields = numbered("", len(names.split()), type, at, "")
    return tuple(
        field._replace(name=name, doc=doc.format(name.replace("_", " ")))
        for name, field in zip(names.split(), fields, strict=True)
    )


_EVENT_COUNT = Field("event_count", "u8", 8, "Events since the previous sample.")
_EVENT = Field("event", "u4", 16, "The event that was counted.")
_SLICE = Field("cache_id", "u4", 20, "The part of the cache that was counted.")

LLC = Layout(
    "llc",
    "Samples of the last-level cache, in version 1.0 of the format.",
    "llc.data",
    24,
    (_ELAPSED, _EVENT_COUNT, _EVENT, _SLICE),
)

LLC_V2 = Layout(
    "llc_v2",
    "Samples of the last-level cache, in version 2.0 of the format.",
    "llc.data",
    24,
    (
        _EVENT_COUNT._replace(type="u4", at=4),
        _EVENT._replace(at=8),
        _SLICE._replace(at=12),
        Field("epoch_ns", "i8", 16, "Time since the Unix epoch."),
    ),
)

DDR = Layout(
    "ddr",
    "Samples of DDR traffic.",
    "ddr.data",
    20,
    (
        _ELAPSED._replace(type="u4"),
        Field("access_count", "u4", 4, "Accesses since the previous sample."),
        Field("direction", "u4", 8, "0 for reads, else writes."),
        Field("controller_id", "u4", 12, "The memory controller that was counted."),
        Field("master_id", "u4", 16, "The one master whose accesses count; all bits set for all."),
    ),
)

_STREAM_RATES = numbered("mib_per_s", 10, "u4", 24, "Bandwidth of the monitored stream in slot")

QOS = Layout(
    "qos",
    "Samples of the memory bandwidth of the streams that `qosEvents` names.",
    "qos.data",
    64,
    (_TICK._replace(at=16), *_STREAM_RATES),
)

PCIE_MEASURES = (
    *("send_posted", "send_non_posted", "send_completion", "latency"),
    *("receive_posted", "receive_non_posted", "receive_completion"),
)

PCIE = Layout(
    "pcie",
    "Samples of the PCIe link, in bytes a microsecond. Its latency is in nanoseconds.",
    "pcie.data",
    96,
    (
        Field("monotonic_ns", "i8", 0, _UPTIME_DOC),
        *_in_a_row(
            " ".join(f"{each}_min {each}_max {each}" for each in PCIE_MEASURES), "u4", 12, "The {}."
        ),
    ),
)

UNIFIED_BUS = Layout(
    "ub",
    "Samples of a port of the 950's unified bus.",
    "ub.data",
    128,
    (
        Field("port_id", "u2", 4, "The port."),
        _ELAPSED._replace(at=8),
        *_in_a_row("received_mib_per_s sent_mib_per_s", "u8", 16, "What its DMA engine {}."),
    ),
)


def _of_scheduler(function: int, table: str, doc: str, *fields: Field) -> Layout:
    head = Field("head", "u2", 0, "Bits 0 to 5 are the function, and 10 to 15 the die or the kind.")
    when = Tag("u2", 0, function, mask=63)
    return Layout(table, doc, "stars_soc_profile.data", 64, (head, *fields), STARS_SOC.magic, when)


_FLITS = "request response snoop data"


def _die_traffic(received_at: int, sent_at: int) -> tuple[Field, ...]:
    return tuple(
        field._replace(name=f"{way}_{field.name}")
        for way, at in (("receive", received_at), ("send", sent_at))
        for field in _in_a_row(_FLITS, "u4", at, "Bytes on the {} channel since the last sample.")
    )


DIE_QOS = _of_scheduler(24, "die_qos", "The QoS samples of a die.", _TICK, *_STREAM_RATES)
DIE_LINK = _of_scheduler(
    25,
    "sio",
    "Samples of the link between dies.",
    _TICK,
    Field("die_id", "u2", 18, "The die."),
    *_die_traffic(32, 48),
)
WIDE_DIE_LINK = _of_scheduler(
    25,
    "wide_sio",
    "Samples of the links between a 950's dies.",
    _TICK,
    *_die_traffic(28, 48),
)
ACCELERATOR = _of_scheduler(
    26,
    "acc_pmu",
    "How busy the accelerators, such as DVPP and DSA, keep the memory.",
    _TICK,
    Field("accelerator_id", "u2", 18, "The accelerator's number among those of its kind."),
    *_in_a_row(
        "write_level read_level outstanding_write_level outstanding_read_level", "u8", 32, "The {}."
    ),
)
CHIP_TRANSFER = _of_scheduler(
    27,
    "chip_transfer",
    "Coarse levels of the traffic that leaves the chip, over a PA link (kind 63) or PCIe (34).",
    _TICK,
    Field("link_id", "u2", 18, "The link's number among those of its kind."),
    Field("first_level", "u8", 32, "What a PA link received, or what was written over PCIe."),
    Field("second_level", "u8", 40, "What a PA link sent, or what was read over PCIe."),
)
WIDE_CHIP_TRANSFER = _of_scheduler(
    27,
    "wide_chip_transfer",
    "Coarse levels of a 950 die's PCIe traffic. All bits are set if there is none.",
    _TICK,
    *_in_a_row("write_level read_level", "u8", 16, "The {}."),
)
SOC_LEVELS = _of_scheduler(
    28,
    "soc_levels",
    "Coarse levels of the bandwidth inside the chip.",
    _TICK,
    Field("levels", "u2", 32, "Bits 0 to 2 are the L2 buffer's, and 3 to 10 the memory system's."),
)
DIE_POWER = _of_scheduler(
    29,
    "die_power",
    "Samples of a die's power management.",
    _TICK,
    Field("mhz", "u2", 46, "The frequency of its cores."),
)

_ON_EVERY_CHIP = (DDR, QOS, PCIE, UNIFIED_BUS, DIE_QOS, ACCELERATOR, SOC_LEVELS, DIE_POWER)


def _core_samples(table: str, slots: int, time: Field) -> Layout:
    end = 8 + 8 * slots
    fields = (
        Field("mode", "u1", 0, "0 in a record that is not in use."),
        *numbered("counter", slots, "u8", 8, "Count since the last sample of the event in slot"),
        Field("cycles", "u8", end, "Cycles in which the core ran a task, since the last sample."),
        time._replace(at=end + 8),
        Field("slot_count", "u1", end + 16, "The slots that are in use."),
        Field("core_id", "u1", end + 17, "The core. Vector cores are numbered after cube cores."),
    )
    return Layout(table, "Samples of a core's counters.", "ffts_profile.data", end + 24, fields)


CORE_SAMPLES = _core_samples("core_samples", 8, Field("monotonic_ns", "i8", 0, _UPTIME_DOC))
WIDE_CORE_SAMPLES = _core_samples("wide_core_samples", 10, _TICK)
CUBE_SAMPLES = replace(CORE_SAMPLES, stream="aicore.data")
VECTOR_SAMPLES = replace(CORE_SAMPLES, stream="aiVectorCore.data")
"""Chips without STARS have a stream for each kind of core."""

SAMPLED_LAYOUTS = (
    *(LLC, LLC_V2, *_ON_EVERY_CHIP),
    *(DIE_LINK, WIDE_DIE_LINK, CHIP_TRANSFER, WIDE_CHIP_TRANSFER, CORE_SAMPLES, WIDE_CORE_SAMPLES),
)


def sampled_layouts(scheduler: str, format_version: str) -> list[Layout]:
    is_wide = scheduler == "wide_stars"
    own = (WIDE_DIE_LINK, WIDE_CHIP_TRANSFER) if is_wide else (DIE_LINK, CHIP_TRANSFER)
    return [LLC_V2 if format_version == "2.0" else LLC, *_ON_EVERY_CHIP, *own]


def core_sample_layouts(scheduler: str, samples_cube: bool, samples_vector: bool) -> list[Layout]:
    """Sampled counters share their file names with the counters of tasks."""
    shared = WIDE_CORE_SAMPLES if scheduler == "wide_stars" else CORE_SAMPLES
    return [shared, CUBE_SAMPLES] * samples_cube + [VECTOR_SAMPLES] * samples_vector
