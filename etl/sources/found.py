"""A capture that was found, and is not yet opened."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opprof.etl.files import size_below
from opprof.etl.sources.capture import Capture, Decoded, Issue
from opprof.etl.sources.source import Group, Options, Source


@dataclass(frozen=True)
class Found:
    source: Source
    root: Path
    under: Path
    """The path that the user gave, or where that was unpacked."""
    archive: Path | None = None
    group: Group | None = None
    """For a source that is found in files."""
    supplement: Found | None = None
    """Files that have what it lacks."""

    @property
    def name(self) -> str:
        """That of its folder, even if the user named only a part of that."""
        return (self.group.root if self.group else self.root).name

    @property
    def sources(self) -> list[str]:
        return self.source.with_contained + (self.supplement.sources if self.supplement else [])

    @cached_property
    def size(self) -> int:
        """Roughly, in bytes, and without opening it."""
        return sum(map(size_below, self.group.forms if self.group else [self.root]))

    def as_given(self, text: object) -> str:
        """With the archive in the place of the folder that it was unpacked to."""
        return str(text).replace(str(self.under), str(self.archive or self.under))

    def open(self, options: Options) -> Capture:
        if self.group and self.source.in_files:
            return self.source.in_files.open(self.group, options)
        assert self.source.in_folder
        capture = self.source.in_folder.open(self.root, options)
        if self.supplement and (files := self.supplement.source.in_files):
            return _Completed(capture, self.supplement.open({}), files.mends)
        return capture


class _Completed:
    def __init__(self, capture: Capture, supplement: Capture, mended: Collection[str]) -> None:
        self._capture, self._supplement, self._mended = capture, supplement, mended
        for file in supplement.files:
            file.file_id += len(capture.files)
        self.root, self.files = capture.root, [*capture.files, *supplement.files]
        self.fingerprints = [*capture.fingerprints, supplement.fingerprints[0]]
        self.key_count = max(capture.key_count, supplement.key_count)

    def decode(self) -> Iterator[Decoded]:
        for decoded in self._capture.decode():
            if not (isinstance(decoded, Issue) and decoded.code in self._mended):
                yield decoded
        yield from self._supplement.decode()
