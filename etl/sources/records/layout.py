"""Declarations of binary records. The dtype and the raw table both follow from one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Field(NamedTuple):
    name: str
    type: str
    """A numpy type code without its byte order, which is always little-endian."""
    at: int
    doc: str


def numbered(name: str, count: int, type: str, at: int, doc: str) -> tuple[Field, ...]:
    """A fixed-length array, as the columns `name_0`, `name_1` and so on."""
    width = np.dtype(type).itemsize
    return tuple(Field(f"{name}_{n}", type, at + n * width, f"{doc} {n}.") for n in range(count))


class Tag(NamedTuple):
    """A value that sits at a fixed place in a record."""

    type: str
    at: int
    value: int
    mask: int | None = None
    """The bits that hold it, if not all."""

    def read(self, records: NDArray[np.uint8]) -> NDArray[Any]:
        """This place in each row of bytes, as a view."""
        width = np.dtype(self.type).itemsize
        return records[:, self.at : self.at + width].view(f"<{self.type}")[:, 0]

    def matches(self, records: NDArray[np.uint8]) -> NDArray[np.bool_]:
        values = self.read(records) if self.mask is None else self.read(records) & self.mask
        found: NDArray[np.bool_] = values == self.value
        return found


@dataclass(frozen=True)
class Repeated:
    """An array in a record, which gets a table of its own.

    The record's `count` field says how many slots are in use. The rest hold stack garbage.
    """

    table: str
    doc: str
    at: int
    slots: int
    size: int
    fields: tuple[Field, ...]
    interned: bool = False
    """Store equal arrays once, and give each record the `list_offset` of its array."""

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return structured([(f.name, f"<{f.type}", f.at) for f in self.fields], self.size)


@dataclass(frozen=True)
class Layout:
    table: str
    doc: str
    stream: str
    """The part of the file name that selects this layout."""
    size: int
    fields: tuple[Field, ...]
    magic: Tag | None = None
    when: Tag | None = None
    """Picks this layout's records out of a stream that mixes several."""
    repeated: Repeated | None = None

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        members: list[tuple[str, Any, int]] = [(f.name, f"<{f.type}", f.at) for f in self.fields]
        if array := self.repeated:
            members.append(("items", (array.dtype, (array.slots,)), array.at))
        return structured(members, self.size)

    def tables(self, origin: tuple[Field, ...]) -> Iterator[Table]:
        """The raw tables for these records, each led by the `origin` columns."""
        array = self.repeated
        pointer = (LIST_OFFSET,) if array and array.interned else ()
        yield Table(self.table, self.doc, (*origin, STREAM_OFFSET, *self.fields, *pointer))
        if array:
            yield Table(array.table, array.doc, (*origin, STREAM_OFFSET, SLOT, *array.fields))


class Table(NamedTuple):
    name: str
    doc: str
    columns: tuple[Field, ...]


CAPTURE_ID = Field("capture_id", "i8", 0, "The capture.")
FILE_ID = Field("file_id", "i4", 0, "The file in which the record begins.")
STREAM_OFFSET = Field(
    "stream_offset", "i8", 0, "Byte offset of the record, with its kind's files laid end to end."
)
SLOT = Field("slot", "u1", 0, "Position in the record's array, from 0.")
LIST_OFFSET = Field("list_offset", "i8", 0, "The stream_offset under which the array is stored.")


def file_table(name: str, doc: str, *columns: tuple[str, str, str]) -> Table:
    """For rows that are no records of a fixed size. Each column is its name, type and note."""
    fields = (Field(column, type, 0, note) for column, type, note in columns)
    return Table(name, doc, (CAPTURE_ID, FILE_ID, *fields))


def structured(members: list[tuple[str, Any, int]], size: int) -> np.dtype[Any]:
    names, formats, offsets = zip(*members, strict=True)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})
