"""What a device logs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opprof.etl.system import device_layouts as layouts
from opprof.etl.writer.files import CaptureFiles, Times
from opprof.etl.writer.host import Task
from opprof.etl.writer.vocabulary import code

_FFTS_PLUS = 4 << 13
_FFTS_WORDS = {
    "AI_CORE": 0,
    "AI_VECTOR_CORE": 1 << 13,
    "MIX_AIC": _FFTS_PLUS,
    "MIX_AIV": _FFTS_PLUS,
}


class DeviceLog:
    def __init__(self, files: CaptureFiles) -> None:
        self._files = files
        self._tick = files.machine.device_tick

    def run(self, task: Task, start: Times, end: Times | None, sqe_type: str = "AI_CORE") -> None:
        """A task. With no `end`, its end is lost."""
        wrapped_at, flip_number = task.flips(start - 10**9 // self._files.machine.device_hz - 1)
        self.flip(task.stream, wrapped_at, flip_number, device=task.device)
        for function, at in ((0, start), (1, end)):
            if at is not None:
                self._log(task, at, head=function | code("sqe_type", sqe_type) << 10)

    def run_subtask(
        self, task: Task, context: int, start: Times, end: Times, subtask_type: str
    ) -> None:
        word = code("subtask_type", subtask_type)
        for function, at in ((34, start), (35, end)):
            self._log(
                task, at, head=function, subtask_word=word, context_id=context, ffts_word=_FFTS_PLUS
            )

    def count(
        self,
        task: Task,
        at: Times,
        core: str,
        cycles: Times,
        counters: Sequence[Times],
        block: int | None = None,
        flags: int = 0,
    ) -> None:
        """Counters of a task, or of one block on the other side of a mix kernel."""
        is_vector_block = block is not None and core == "MIX_AIC"
        self._files.device(
            layouts.FFTS_PROFILE,
            task.device,
            at,
            head=40 if block is None else 41,
            stream_word=task.stream,
            task_word=task.id,
            subtask_word=flags | (code("subtask_type", core) if core.startswith("MIX") else 0),
            ffts_word=_FFTS_WORDS[core] | is_vector_block,
            block_id=block or 0,
            cycles=cycles,
            end_tick=self._tick(at),
            **{f"counter_{slot}": count for slot, count in enumerate(counters)},
        )

    def flip(
        self, stream: int, at: Times, number: Times, task_id: int = 0, device: int = 0
    ) -> None:
        fields = {"stream_id": stream, "flip_number": number, "task_id": task_id}
        self._files.device(layouts.FLIP, device, at, mode=1, tick=self._tick(at), **fields)

    def reading(self, at: int, value: int, kind: int = 0, device: int = 0) -> None:
        """A change of core MHz (kind 0), core mV (1) or bus mV (2)."""
        item = {"tick": self._tick(at), "value": value}
        self._files.device(layouts.LPM_INFO, device, at, kind=kind, items=[item])

    def _log(self, task: Task, at: Times, **fields: Any) -> None:
        ids = {"stream_word": task.stream, "task_word": task.id}
        self._files.device(layouts.STARS_SOC, task.device, at, tick=self._tick(at), **ids, **fields)
