"""Numbers as people read them, for the commands and the report alike."""

from __future__ import annotations

_TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("µs", 10**3))


def duration(ns: float | None, *, signed: bool = False) -> str:
    """Three digits, in the unit that suits."""
    if ns is None:
        return ""
    if not round(ns):
        return "0"
    unit, size = next(((u, s) for u, s in _TIME_UNITS if abs(ns) >= s * 0.9995), ("ns", 1))
    value = ns / size
    decimals = 0 if size == 1 or abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2
    return f"{value:{'+' if signed else ''},.{decimals}f} {unit}"


def percent(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.1%}"


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
