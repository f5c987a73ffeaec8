"""An `OPPROF_*` folder, from its files to rows for the raw tables."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile, Decoded, Issue, Rows, fingerprint
from opprof.etl.sources.kernel_code.source import BINARY
from opprof.etl.sources.msprof_op import sampling
from opprof.etl.sources.msprof_op.basic_blocks import (
    COUNTS,
    decode_basic_blocks,
    is_basic_block_file,
)
from opprof.etl.sources.msprof_op.batches import Batch
from opprof.etl.sources.msprof_op.dump import Dump, find_dumps
from opprof.etl.sources.msprof_op.folders import (
    PASS_FILE,
)
from opprof.etl.sources.msprof_op.layouts import DURATION, LAYOUTS, PASSES, layouts_by_file
from opprof.etl.sources.msprof_op.options import OperatorOptions
from opprof.etl.sources.msprof_op.recipe import Recipe
from opprof.etl.sources.records.layout import CAPTURE_ID, FILE_ID, Layout, Table

_IDENTIFYING_KEYS = ("Op Name", "Run Soc Version", "Device Id", "Pid")
_MOST_DEVICES = 1024


def raw_tables() -> Iterator[Table]:
    for layout in {layout.table: layout for layout in LAYOUTS}.values():
        yield from layout.tables((CAPTURE_ID, FILE_ID))
    yield COUNTS
    yield from sampling.TABLES


class OperatorCapture:
    def __init__(self, root: Path, options: OperatorOptions) -> None:
        self.root = root
        dumps, self._issues = find_dumps(root)
        if not dumps:
            raise CaptureError(f"{root / (self._issues[0].path or '')}: {self._issues[0].message}")
        self._recipes = [Recipe(dump, options) for dump in dumps]
        for family in {recipe.family for recipe in self._recipes if recipe.family}:
            if why := options.refusal(family):
                raise CaptureError(f"{root} does not match the options. {why}")
        self.fingerprints = list(dict.fromkeys(map(_fingerprint, dumps)))
        self.key_count = max(len(dumps), _MOST_DEVICES)

        self._by_path: dict[Path, CaptureFile] = {}
        self._bytes_of_kind = Counter[str]()
        for dump in dumps:
            for name, path in (*dump.files.items(), *dump.vendor_files.reports.items()):
                self._add_file(dump, path, _kind_of(name))
        self.files = list(self._by_path.values())

    def decode(self) -> Iterator[Decoded]:
        yield from self._issues
        batches: dict[str, Batch] = {}
        decoded: set[int] = set()
        tables: dict[str, list[dict[str, object]]] = defaultdict(list)
        for number, recipe in enumerate(self._recipes):
            for item in self._decode_files(recipe, batches, decoded):
                if isinstance(item, Issue):
                    recipe.dump.issues.append(item)
                elif isinstance(item, Rows):
                    tables[item.table] += map(dict, item.rows)
                else:
                    yield item
            for table, row in self._describe(recipe):
                tables[table].append({"launch_number": number, **row})
        for batch in batches.values():
            yield from batch.flush()
        yield from (Rows(table, rows) for table, rows in tables.items())
        yield Rows("subset_passes", list(self._subset_passes()))
        yield from self._decode_binaries()

    def _decode_binaries(self) -> Iterator[Decoded]:
        """Only for launches that counted or sampled their code, since DWARF is slow to read."""
        wanted = [
            (file, dump.path)
            for dump in (recipe.dump for recipe in self._recipes)
            for name, file in self._files_of(dump)
            if name == BINARY and any(map(_tells_of_code, dump.files))
        ]
        if wanted:
            from opprof.etl.sources.kernel_code.binaries import Binaries

            binaries = Binaries()
            for file, path in wanted:
                yield from binaries.decode(file, path)

    def _add_file(self, dump: Dump, path: Path, kind: str) -> None:
        if path in self._by_path:
            return
        relative_path = str(path).removeprefix(str(self.root))[1:].replace("\\", "/")
        try:
            with path.open("rb") as file:
                size = file.seek(0, 2)
        except OSError as error:
            message = f"The file cannot be read: {error.strerror}."
            dump.issues.append(Issue("data_loss", "file_unreadable", message, relative_path))
            return
        offset = self._bytes_of_kind[kind]
        self._bytes_of_kind[kind] += size
        self._by_path[path] = CaptureFile(path, relative_path, size, len(self._by_path), offset)

    def _files_of(self, dump: Dump) -> Iterator[tuple[str, CaptureFile]]:
        return ((name, self._by_path[at]) for name, at in dump.files.items() if at in self._by_path)

    def _decode_files(
        self, recipe: Recipe, batches: dict[str, Batch], decoded: set[int]
    ) -> Iterator[Decoded]:
        """`decoded` has the files that are done, since the launches of a range share theirs."""
        layouts: dict[str, tuple[Layout, ...]] = {}
        if recipe.family:
            info = recipe.dump.info
            is_lccl = info.get("Is Lccl") == "1" and info.get("Is MC2") != "1"
            layouts = layouts_by_file(recipe.family, is_lccl)
        for name, file in self._files_of(recipe.dump):
            if file.file_id in decoded:
                continue
            decoded.add(file.file_id)
            if own := layouts.get(_kind_of(name)):
                yield from batches.setdefault(own[0].table, Batch(own)).add(file)
                if not file.size and PASS_FILE.fullmatch(name):
                    yield Issue("data_loss", "pass_empty", "The file is empty.", file.relative_path)
            elif is_basic_block_file(name):
                yield from decode_basic_blocks(file)
            elif recipe.family == "A5" and sampling.is_sampling_file(name):
                yield from sampling.decode_sampling(file)
            elif layouts and file.size and ".bin" in name:
                message = f"opprof does not decode {name}: {file.size} bytes."
                yield Issue("warning", "stream_not_decoded", message, file.relative_path)

    def _describe(self, recipe: Recipe) -> Iterator[tuple[str, dict[str, object]]]:
        """The launch's rows, each with its table."""
        dump, plan = recipe.dump, recipe.plan
        launch: dict[str, object] = {
            "path": dump.path,
            "soc_version": recipe.value("soc_version"),
            "family": recipe.family,
            "replay_mode": recipe.value("replay_mode"),
            "full_plan": recipe.value("plan"),
            "plan": plan and plan.name,
            "pass_count": plan.pass_count if plan else dump.last_pass,
            "report_groups": ",".join(recipe.report_groups),
        }
        yield "launches", launch
        for key, value in dump.info.items():
            yield "launch_info", {"key": key, "value": value}
        for name, file in self._files_of(dump):
            numbered = PASS_FILE.fullmatch(name)
            piece = dump.piece if dump.piece and file.path.parent == dump.piece.folder else None
            link = {
                "file_id": file.file_id,
                "name": name,
                "pass": numbered and numbered[1],
                "piece": piece and piece.number,
                "piece_count": piece and piece.count,
            }
            yield "launch_files", dict(link)
        for assumption in recipe.assumptions.values():
            yield "launch_assumptions", vars(assumption)
        for report, row, header, text in dump.vendor_files.telling_cells():
            yield "vendor_cells", {"report": report, "line": row, "header": header, "text": text}
        for issue in dump.issues:
            yield "launch_issues", asdict(issue)

    def _subset_passes(self) -> Iterator[dict[str, object]]:
        subsets = {r.plan.name: r.plan for r in self._recipes if r.plan and r.plan.is_subset}
        for name, plan in subsets.items():
            for core, passes in plan.passes.items():
                for number, events in enumerate(passes, 1):
                    yield {"plan": name, "core": core, "pass": number, "events": " ".join(events)}


def _tells_of_code(name: str) -> bool:
    return is_basic_block_file(name) or sampling.names_addresses(name)


def _kind_of(name: str) -> str:
    return PASSES if PASS_FILE.fullmatch(name) else name


def _fingerprint(dump: Dump) -> int:
    """A launch records no wall clock, but no two have the same ticks and counts."""
    described = (dump.info.get(key) for key in _IDENTIFYING_KEYS)
    recorded = (dump.read(name).hex() for name in (DURATION, "DeviceProf1.bin"))
    return fingerprint("operator", *described, *recorded, dump.piece and dump.piece.number)
