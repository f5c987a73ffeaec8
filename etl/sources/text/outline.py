"""Where the strings and brackets of JSON are, found without parsing it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Positions = NDArray[np.intp]


class Outline:
    """The text must begin outside any string, and may end anywhere."""

    def __init__(self, text: bytes) -> None:
        self.codes = codes = np.frombuffer(text, np.uint8)
        quotes = codes == ord('"')
        if b"\\" in text:
            quotes[_escaped(codes)] = False
        self._string_bits = _running_parity(quotes)
        # Square and curly brackets differ in one bit.
        curly = codes | 0x20
        brackets = np.flatnonzero((curly == ord("{")) | (curly == ord("}")))
        self.brackets = brackets[~self.is_in_string(brackets)]
        self.opens = curly[self.brackets] == ord("{")
        self.depths = np.cumsum(self.opens * 2 - 1)
        """How many brackets are open after each."""

    def is_in_string(self, positions: Positions) -> NDArray[np.bool_]:
        """True of a string's first quote, and not of its last."""
        return np.asarray(self._string_bits[positions >> 3] >> (positions & 7) & 1, bool)

    def is_key(self, position: int) -> bool:
        """Whether the quote there begins a string right inside the outermost brackets."""
        before = int(np.searchsorted(self.brackets, position))
        is_first_quote = self.is_in_string(np.array([position]))[0]
        return bool(before and self.depths[before - 1] == 1 and is_first_quote)


def spread(starts: Positions, ends: Positions) -> Positions:
    """Every position from each start to before its end."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)


def _escaped(codes: NDArray[np.uint8]) -> Positions:
    slashes = np.flatnonzero(codes[:-1] == ord("\\"))
    run_starts = np.maximum.accumulate(slashes * (np.diff(slashes, prepend=-2) > 1))
    return np.asarray(slashes[(slashes - run_starts) % 2 == 0] + 1)


def _running_parity(flags: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A bit for each flag, which is set if an odd number are set up to there."""
    words = np.zeros(len(flags) // 64 + 1, "<u8")
    bits = np.packbits(flags, bitorder="little")
    words.view(np.uint8)[: len(bits)] = bits
    for shift in (1, 2, 4, 8, 16, 32):
        words ^= words << np.uint64(shift)
    is_odd_before = np.bitwise_xor.accumulate(words[:-1] >> np.uint64(63))
    words[1:] ^= is_odd_before * np.uint64(2**64 - 1)
    return words.view(np.uint8)
