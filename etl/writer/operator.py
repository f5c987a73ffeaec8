"""Writing launches into an `OPPROF_*` folder, laid out as `msprof op` leaves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from opprof.etl.operator.folders import INFO
from opprof.etl.writer.launch import Launch


def write_launches(root: Path, *launches: Launch) -> Path:
    """A finished capture, whose folders are no deeper than its launches need."""
    has_one_device = len({launch.device_id for launch in launches}) == 1
    for launch, folder in zip(launches, _long_paths(launches), strict=True):
        if len(launches) == 1:
            folder = "."
        elif has_one_device:
            folder = folder.partition("/")[2]
        # A copy, so that thousands of launches do not all keep their tables of counts.
        _write(root / folder / "dump", replace(launch).dump())
    return root


def write_unfinished_range(root: Path, *launches: Launch, unwanted: Sequence[int] = ()) -> Path:
    """One range of one device, before the vendor's parser has dealt its files to the launches."""
    shared: dict[str, bytes] = {}
    listed = []
    for position, (launch, folder) in enumerate(zip(launches, _long_paths(launches), strict=True)):
        info = {**launch.info, "Current Freq": None, "Rated Freq": None}
        files = replace(launch, replay_mode="range", info=info).dump(task=position + 1)
        described = {INFO: files.pop(INFO)}
        if position not in unwanted:
            _write(root / folder / "dump", described)
        listed.append("-1" if position in unwanted else (root / folder / "dump").as_posix())
        shared = {name: shared.get(name, b"") + data for name, data in files.items()}
    first = launches[0]
    shared["output.txt"] = "\n".join([*listed, ""]).encode()
    shared["freq.txt"] = f"Current Freq={first.core_mhz}\nRated Freq={first.core_mhz}\n".encode()
    _write(root / f"tmp_dump/device{first.device_id}/4000/0", shared)
    return root


def _long_paths(launches: Sequence[Launch]) -> Iterator[str]:
    seen = Counter[str]()
    for launch in launches:
        kernel = f"device{launch.device_id}/{launch.name}"
        yield f"{kernel}/{seen[kernel]}"
        seen[kernel] += 1


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
