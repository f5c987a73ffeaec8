"""Numbers and lists as people read them."""

from __future__ import annotations

from collections.abc import Sequence

SIZE_UNITS = (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10), ("B", 1))
TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("µs", 10**3), ("ns", 1))
_FLOP_UNITS = (("PFLOP", 10**15), ("TFLOP", 10**12), ("GFLOP", 10**9), ("MFLOP", 10**6))


def duration(ns: float | None, *, signed: bool = False) -> str:
    """Three digits, in the unit that suits."""
    if ns is None:
        return ""
    if not round(ns):
        return "0"
    unit, size = next(((u, s) for u, s in TIME_UNITS if abs(ns) >= s * 0.9995), TIME_UNITS[-1])
    value = ns / size
    decimals = 0 if size == 1 or abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2
    return f"{value:{'+' if signed else ''},.{decimals}f} {unit}"


def percent(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return "<0.1%" if 0 < ratio < 0.0005 else f"{ratio:.1%}"


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def size(size_bytes: int | None) -> str:
    if size_bytes is None:
        return ""
    unit, whole = next(((u, s) for u, s in SIZE_UNITS if size_bytes >= s), SIZE_UNITS[-1])
    return f"{number(size_bytes / whole)} {unit}"


def flop_count(count: float | None) -> str:
    if count is None:
        return ""
    unit, whole = next(((u, s) for u, s in _FLOP_UNITS if count >= s), _FLOP_UNITS[-1])
    return f"{count / whole:,.2f} {unit}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[object], most: int = 8, rest: str = " and {:,} more") -> str:
    """`rest` stands for the names that are left out, and is given their number."""
    more = rest.format(len(names) - most) if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more
