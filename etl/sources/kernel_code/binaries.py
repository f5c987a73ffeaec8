"""The functions of `aicore_binary.o`, and the source lines of its code, from DWARF."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from elftools.dwarf.ranges import BaseAddressEntry
from elftools.elf.elffile import ELFFile

from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Issue, Rows
from opprof.etl.sources.kernel_code import layouts

MOST_CODE_BYTES, MOST_DEBUG_BYTES = 16 * 10**6, 128 * 10**6
_MOST_DEPTH = 256

Range = tuple[int, int, str, int, int | None]
"""The columns of `layouts.DEBUG_RANGES`."""


class Binaries:
    """Each launch can have its own copy of one binary, which is read once."""

    def __init__(self) -> None:
        self._file_ids: dict[tuple[int, int], int] = {}

    def decode(self, file: CaptureFile, launch_path: str) -> Iterator[Decoded]:
        content = file.size, file.checksum
        if content not in self._file_ids:
            self._file_ids[content] = file.file_id
            yield from _decode(file)
        link = {"file_id": self._file_ids[content], "launch_path": launch_path}
        yield Rows(layouts.FILES.name, [link])
        yield BytesRead(file.size)


def _decode(file: CaptureFile) -> Iterator[Decoded]:
    ranges: list[Range] = []
    rows: list[Rows] = []
    with file.path.open("rb") as opened:
        try:
            elf: Any = ELFFile(opened)
            start, end = _code_of(elf)
            has_debug_data = elf.has_dwarf_info(strict=True)
            whole = {"address": start, "end_address": end, "has_debug_data": int(has_debug_data)}
            rows.append(Rows(layouts.BINARIES.name, [whole]))
            rows.append(Rows(layouts.FUNCTIONS.name, list(_functions(elf, end))))
            for unit in _units(elf) if has_debug_data else ():
                # Half of a unit's scopes would put its code on the wrong lines.
                ranges += list(_clipped(_ranges(unit), start, end))
        # pyelftools lets any error through from a damaged file.
        except Exception as error:
            cause = str(error).partition("\n")[0][:200] or type(error).__name__
            message = (
                f"The kernel binary cannot be read completely, so source lines are missing: {cause}"
            )
            yield Issue("data_loss", "binary_damaged", message, file.relative_path)
    names = [column.name for column in layouts.DEBUG_RANGES.columns[2:]]
    rows.append(Rows(layouts.DEBUG_RANGES.name, [dict(zip(names, r, strict=True)) for r in ranges]))
    for table, own in ((each.table, each.rows) for each in rows):
        yield Rows(table, [{"file_id": file.file_id, **row} for row in own])


def _code_of(elf: Any) -> tuple[int, int]:
    text = elf.get_section_by_name(".text")
    if text is None or text["sh_size"] > MOST_CODE_BYTES or text["sh_addr"] >= 2**48:
        raise ValueError(f"it has no section .text of at most {MOST_CODE_BYTES // 10**6} MB.")
    return text["sh_addr"], text["sh_addr"] + text["sh_size"]


def _functions(elf: Any, code_end: int) -> Iterator[dict[str, object]]:
    for table in elf.iter_sections("SHT_SYMTAB"):
        for symbol in table.iter_symbols():
            start, size = symbol["st_value"], symbol["st_size"]
            if symbol["st_info"]["type"] == "STT_FUNC" and start + size <= code_end:
                yield {"address": start, "end_address": start + size, "name": symbol.name}


def _units(elf: Any) -> Any:
    if elf.get_section_by_name(".rela.debug_info"):
        raise ValueError("it is not linked.")
    debug = (each for each in elf.iter_sections() if each.name.startswith((".debug", ".zdebug")))
    if sum(section.data_size for section in debug) > MOST_DEBUG_BYTES:
        raise ValueError(f"it has more than {MOST_DEBUG_BYTES // 10**6} MB of debug data.")
    return elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False).iter_CUs()


def _clipped(ranges: Iterator[Range], start: int, end: int) -> Iterator[Range]:
    """Line 0 is the compiler's own code."""
    for low, high, path, line, depth in ranges:
        if max(low, start) < min(high, end) and 0 < line < 2**31:
            yield max(low, start), min(high, end), path, line, depth


def _ranges(unit: Any) -> Iterator[Range]:
    program = unit.dwarfinfo.line_program_for_CU(unit)
    if program is None:
        return
    paths = _paths(unit, program)
    states = (entry.state for entry in program.get_entries() if entry.state)
    for state, following in pairwise(states):
        if not state.end_sequence:
            yield state.address, following.address, paths[state.file], state.line, None
    depth = 0
    for entry in unit.iter_DIEs():
        depth += -1 if entry.is_null() else entry.has_children
        if depth > _MOST_DEPTH:
            raise ValueError(f"its scopes are nested more than {_MOST_DEPTH} deep.")
        if entry.tag == "DW_TAG_inlined_subroutine" and "DW_AT_call_file" in entry.attributes:
            call = paths[_value(entry, "call_file")], _value(entry, "call_line", 0)
            for low, high in _addresses(entry):
                yield low, high, *call, depth - entry.has_children


def _paths(unit: Any, program: Any) -> dict[int, str]:
    """By their numbers. Before DWARF 5, number 0 is the unit's own, and is not listed."""
    first = 0 if program["version"] >= 5 else 1
    top = _value(unit.get_top_DIE(), "comp_dir", b"")
    folders = [top] * first + list(program["include_directory"])
    return {
        number: posixpath.join(top, folders[file.dir_index], file.name).decode(errors="replace")
        for number, file in enumerate(program["file_entry"], first)
    }


def _addresses(entry: Any) -> Iterator[tuple[int, int]]:
    if "DW_AT_ranges" in entry.attributes:
        base = _value(entry.cu.get_top_DIE(), "low_pc", 0)
        lists = entry.dwarfinfo.range_lists()
        for part in lists.get_range_list_at_offset(_value(entry, "ranges"), cu=entry.cu):
            if isinstance(part, BaseAddressEntry):
                base = part.base_address
            else:
                origin = 0 if part.is_absolute else base
                yield origin + part.begin_offset, origin + part.end_offset
    elif high := entry.attributes.get("DW_AT_high_pc"):
        low = _value(entry, "low_pc")
        yield low, high.value + (0 if high.form.startswith("DW_FORM_addr") else low)


def _value(entry: Any, name: str, default: object = None) -> Any:
    attribute = entry.attributes.get(f"DW_AT_{name}")
    return attribute.value if attribute else default
