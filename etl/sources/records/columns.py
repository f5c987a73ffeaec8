"""Turning a block of records into columns for the raw tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.capture import Columns
from opprof.etl.sources.records.layout import Layout, Repeated

Arrays = Mapping[str, NDArray[Any]]


def to_columns(layout: Layout, data: NDArray[np.uint8], origin: Arrays) -> Iterator[Columns]:
    """Decode one record per row of `data`. `origin` says where each came from."""
    records = data.view(layout.dtype)[:, 0]
    arrays = {**origin, **{field.name: _column(records[field.name]) for field in layout.fields}}
    if array := layout.repeated:
        in_use = np.arange(array.slots) < records["count"][:, None]
        if array.interned:
            first = _first_with_same_items(array, data, in_use)
            arrays["list_offset"] = origin["stream_offset"][first]
            in_use &= (first == np.arange(len(first)))[:, None]
        row, slot = np.nonzero(in_use)
        items = records["items"][row, slot]
        yield Columns(
            array.table,
            {
                **{name: column[row] for name, column in origin.items()},
                "slot": slot,
                **{field.name: items[field.name] for field in array.fields},
            },
        )
    yield Columns(layout.table, arrays, bytes_read=data.nbytes)


def _column(values: NDArray[Any]) -> NDArray[Any]:
    """Text ends at its first NUL, after which the buffer holds whatever it held before."""
    if values.dtype.kind != "S":
        return values
    texts = [value.partition(b"\0")[0].decode(errors="replace") for value in values.tolist()]
    return np.array(texts, object)


def _first_with_same_items(
    array: Repeated, data: NDArray[np.uint8], in_use: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """For each record, the first one in the block whose slots in use hold the same bytes."""
    slots = data[:, array.at : array.at + array.slots * array.size].view("<u4")
    words = slots * np.repeat(in_use, array.size // 4, axis=1)
    counts = in_use.sum(axis=1)
    weights = np.random.default_rng(0).integers(2**64, size=words.shape[1], dtype=np.uint64)
    hashes = np.einsum("ij,j->i", words, weights) + counts.astype(np.uint64)
    _, firsts, group = np.unique(hashes, return_index=True, return_inverse=True)
    first = firsts[group]
    # A hash collision costs a stored copy, never a wrong array.
    is_same = (words == words[first]).all(axis=1) & (counts == counts[first])
    return np.where(is_same, first, np.arange(len(first)))
