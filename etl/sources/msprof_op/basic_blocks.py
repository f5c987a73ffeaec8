"""The maps and counts of basic blocks, as collected or as the vendor's parser rewrites them."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from opprof.etl.sources.capture import CaptureFile, Columns, Decoded, Issue, Rows, TextLines
from opprof.etl.sources.records.layout import CAPTURE_ID, FILE_ID, Field, Table

_COUNTS = re.compile(r"kernel\d+\.extra\.\d+")
_TEXT = re.compile(r"kernel\d+Stub\.o\.bbbmap\.\d+|fdata")
_DECIMAL_LINES = re.compile(rb"(?:\xef\xbb\xbf)?[0-9\s]+")

COUNTS = Table(
    "basic_block_words",
    "A word of a file of counts, unless it is 0.",
    (
        CAPTURE_ID,
        FILE_ID,
        Field("position", "i8", 0, "Which word it is, from 0."),
        Field("word", "u8", 0, "How often one core ran one basic block."),
    ),
)


def is_basic_block_file(name: str) -> bool:
    return bool(_COUNTS.fullmatch(name) or _TEXT.fullmatch(name))


def decode_basic_blocks(file: CaptureFile) -> Iterator[Decoded]:
    data = file.path.read_bytes()
    if _TEXT.fullmatch(file.path.name):
        text = "\n".join(data.decode("utf-8-sig", "replace").splitlines())
        if "BBB id" not in text and file.path.name != "fdata":
            message = "The map lists no basic block in UTF-8."
            yield Issue("warning", "basic_blocks_unmapped", message, file.relative_path)
        yield TextLines("basic_block_lines", file.file_id, 0, text)
        return
    if _DECIMAL_LINES.fullmatch(data):
        words = np.fromstring(data.decode("utf-8-sig"), np.uint64, sep=" ")
    else:
        words = np.frombuffer(data, "<u4", len(data) // 4).astype(np.uint64)
    (used,) = np.nonzero(words)
    yield Rows("basic_block_files", [{"file_id": file.file_id, "word_count": len(words)}])
    file_ids = np.full(len(used), file.file_id)
    yield Columns(COUNTS.name, {"file_id": file_ids, "position": used, "word": words[used]})
