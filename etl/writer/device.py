"""What a device logs, in the layouts of its kind of task scheduler."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opprof.etl.sources.msprof import device_layouts as layouts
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


_WIDE_TYPES = {
    "AI_CPU": "AICPU_D",
    "EVENT_RECORD_SQE": "NOTIFY_RECORD_SQE",
    "EVENT_WAIT_SQE": "NOTIFY_WAIT_SQE",
}
_AI_CPU_TASK, _STARTED, _ENDED = 1, 1, 2


class DeviceLog:
    """The logs of a 910B or a 310B."""

    def __init__(self, files: CaptureFiles) -> None:
        self._files = files
        self._tick = files.machine.device_tick

    def run(self, task: Task, start: Times, end: Times | None, sqe_type: str = "AI_CORE") -> None:
        """A task. With no `end`, its end is lost."""
        self._flip_before(task, start)
        for function, at in ((0, start), (1, end)):
            if at is not None:
                self._edge(task, at, function, sqe_type)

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
        since: Times | None = None,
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
            begin_tick=0 if since is None else self._tick(since),
            end_tick=self._tick(at),
            **_slots(counters),
        )

    def flip(
        self, stream: int, at: Times, number: Times, task_id: int = 0, device: int = 0
    ) -> None:
        fields = {"stream_id": stream, "flip_number": number, "task_id": task_id}
        self._files.device(layouts.FLIP, device, at, mode=1, tick=self._tick(at), **fields)

    def step_point(
        self, task: Task, at: Times, model_id: int, point_id: int, iteration: Times = 0
    ) -> None:
        is_wide = self._files.machine.has_wide_task_ids
        self._files.device(
            layouts.WIDE_STEP_POINT if is_wide else layouts.STEP_POINT,
            task.device,
            at,
            mode=1,
            tick=self._tick(at),
            iteration=iteration,
            model_id=model_id,
            stream_id=task.stream,
            task_id=task.number if is_wide else task.id,
            point_id=point_id,
        )

    def reading(self, at: int, value: int, kind: int = 0, device: int = 0) -> None:
        """A change of core MHz (kind 0), core mV (1) or bus mV (2)."""
        item = {"tick": self._tick(at), "value": value}
        self._files.device(layouts.LPM_INFO, device, at, kind=kind, items=[item])

    def _flip_before(self, task: Task, start: Times) -> None:
        wrapped_at, flip_number = task.flips(start - 10**9 // self._files.machine.device_hz - 1)
        self.flip(task.stream, wrapped_at, flip_number, device=task.device)

    def _edge(self, task: Task, at: Times, function: int, sqe_type: str) -> None:
        self._log(task, at, head=function | code("sqe_type", sqe_type) << 10)

    def _log(self, task: Task, at: Times, **fields: Any) -> None:
        ids = {"stream_word": task.stream, "task_word": task.id}
        self._files.device(layouts.STARS_SOC, task.device, at, tick=self._tick(at), **ids, **fields)


class _HwtsLog(DeviceLog):
    """The logs of a 910A or a 310P."""

    def count(
        self,
        task: Task,
        at: Times,
        core: str,
        cycles: Times,
        counters: Sequence[Times],
        block: int | None = None,
        flags: int = 0,
        since: Times | None = None,
    ) -> None:
        fields = {"stream_word": task.stream, "task_id": task.id, "cycles": cycles}
        self._files.device(layouts.AICORE, task.device, at, **fields, **_slots(counters))

    def _edge(self, task: Task, at: Times, function: int, sqe_type: str) -> None:
        fields = {"tick": self._tick(at), "task_id": task.id}
        if sqe_type == "AI_CPU" and self._files.machine.chip["tracked_tasks"] == "ai_cpu":
            layout = layouts.TASK_STATE
            fields |= {"mode": 1, "stream_id": task.stream, "task_type": _AI_CPU_TASK}
            fields["state"] = _ENDED if function else _STARTED
        else:
            layout = layouts.HWTS
            fields |= {"head": function, "stream_word": task.stream}
            fields["task_type"] = code("hwts_type", sqe_type)
        self._files.device(layout, task.device, at, **fields)


class _WideStarsLog(DeviceLog):
    """The logs of a 950."""

    def count(
        self,
        task: Task,
        at: Times,
        core: str,
        cycles: Times,
        counters: Sequence[Times],
        block: int | None = None,
        flags: int = 0,
        since: Times | None = None,
    ) -> None:
        """With a `block`, the counters are of the whole other side of a mix kernel."""
        is_main = block is None
        self._files.device(
            layouts.WIDE_FFTS_PROFILE,
            task.device,
            at,
            head=42,
            task_id=task.number,
            flags=flags | is_main | core.startswith("MIX") << 1,
            core_kind=(core in ("AI_VECTOR_CORE", "MIX_AIV")) == is_main,
            cycles=cycles,
            begin_tick=0 if since is None else self._tick(since),
            end_tick=self._tick(at),
            **_slots(counters),
        )

    def _flip_before(self, task: Task, start: Times) -> None:
        """These ids do not wrap."""

    def _edge(self, task: Task, at: Times, function: int, sqe_type: str) -> None:
        head = function | code("wide_sqe_type", _WIDE_TYPES.get(sqe_type, sqe_type)) << 10
        fields = {"head": head, "task_id": task.number, "tick": self._tick(at)}
        self._files.device(layouts.WIDE_STARS_SOC, task.device, at, **fields)


def device_log(files: CaptureFiles) -> DeviceLog:
    kinds = {"hwts": _HwtsLog, "wide_stars": _WideStarsLog}
    return kinds.get(files.machine.chip.get("scheduler", ""), DeviceLog)(files)


def _slots(counters: Sequence[Times]) -> dict[str, Any]:
    return {f"counter_{slot}": count for slot, count in enumerate(counters)}
