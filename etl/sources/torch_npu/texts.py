"""The texts of a capture's records, each stored once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.capture import Columns

ABSENT = -1


class Texts:
    """Numbers texts as they come. The empty one is 0."""

    def __init__(self, table: str, *, remembers: bool = True) -> None:
        self._table, self._remembers = table, remembers
        self._ids: dict[bytes, int] = {b"": 0}
        self._taken = self._forgotten = 0
        self.garbled: list[int] = []
        """The ids of those taken that are not UTF-8."""

    def number(
        self, data: bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        ids, skipped = self._ids, self._forgotten
        places = zip(starts.tolist(), ends.tolist(), strict=True)
        numbers = [ids.setdefault(data[start:end], len(ids) + skipped) for start, end in places]
        return np.array(numbers, np.int32)

    def take_new(self) -> Iterator[Columns]:
        """The rows of the texts that have come since the last time."""
        new = list(islice(self._ids.items(), self._taken, None))
        texts = [raw.decode(errors="replace") for raw, _ in new]
        is_utf8 = [text.encode() == raw for text, (raw, _) in zip(texts, new, strict=True)]
        ids = np.array([number for _, number in new], np.int32)
        self.garbled += ids[np.logical_not(is_utf8)].tolist()
        if not self._remembers:
            self._forgotten += len(self._ids) - 1
            self._ids = {b"": 0}
        self._taken = len(self._ids)
        if new:
            arrays = {"text_id": ids, "text": np.array(texts, object), "is_utf8": np.array(is_utf8)}
            yield Columns(self._table, arrays)


class Dictionaries:
    """Tensors' descriptors hold addresses, so nearly all differ. They are kept apart."""

    def __init__(self) -> None:
        self._common = Texts("torch_texts")
        self._descriptors = Texts("torch_descriptors", remembers=False)

    def of(self, column: str) -> Texts:
        return self._descriptors if "tensor" in column else self._common
