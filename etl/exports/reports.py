"""The files that `export` can write."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass
from typing import ClassVar

from opprof.etl.exports.draft import Draft, Drafted
from opprof.etl.exports.options import Format
from opprof.etl.sources.text.traces import EXPORT_MARK, GPU_EXPORT_HEADER

_TABLE_OPTIONS = {
    "csv": "FORMAT csv, HEADER true, NULLSTR 'N/A'",
    "json": "FORMAT json, ARRAY true",
    "parquet": "FORMAT parquet",
}
# The CSV writer only joins the lines. FORCE_QUOTE spares it the search for what to quote.
LINES = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', FORCE_QUOTE *"
PYTORCH_FOLDER = "ASCEND_PROFILER_OUTPUT"
CANN_FOLDER = "mindstudio_profiler_output"
ANALYSIS_FOLDER = "analyze"
DEVICE_FILES = "export.vendor.msprof.device_files"


@dataclass(frozen=True)
class VendorReport:
    """A table of a system capture, in the chosen format."""

    layout: ClassVar[str] = "msprof"
    """The set of reports that it is in. `export.folders` says which a capture gets."""
    takes_cut: ClassVar[bool] = False
    takes_gzip: ClassVar[bool] = False
    smaller_with: ClassVar[str | None] = None
    """The options that cut it down, if it is for a viewer."""
    has_common_name: ClassVar[bool] = False
    """Whether a user may have given its name to a profiler's file."""
    name: str
    view: str | None = None
    """The template, if it has another name."""

    @property
    def template(self) -> str:
        return f"export.vendor.{self.layout}.{self.view or self.name}"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{self.name}_{stamp}.{format}"

    def copy_options(self, format: Format) -> str:
        return _TABLE_OPTIONS[format]

    def drafts(self, draft: Draft) -> Drafted:
        """A file that DuckDB writes is begun at once, and waited for when it is asked for."""
        name, copy = self._begun(draft)
        return ((name, count) for job in [copy] if (count := job.result()))

    def _begun(self, draft: Draft, launch: str = ".", **options: object) -> tuple[str, Future[int]]:
        name = self.file_name(draft.stamp, draft.format, launch)
        copy_options = self.copy_options(draft.format)
        if self.takes_gzip and draft.gzip:
            name, copy_options = f"{name}.gz", f"{copy_options}, COMPRESSION gzip"
        return name, draft.copy(self.template, copy_options, **options)

    def _by_launch(self, draft: Draft) -> Drafted:
        """For a template that gives the `path`, `text` and `row_count` of each launch's file."""
        for launch, row_count in draft.texts(self.template, "row_count"):
            yield self.file_name(draft.stamp, draft.format, launch), row_count


class Trace(VendorReport):
    """A JSON array, from a template that gives each event's text."""

    takes_cut = takes_gzip = True
    smaller_with = "--window, --steps, --devices or --lanes"

    @property
    def template(self) -> str:
        return self.view or "export.trace.file"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"msprof_{stamp}.json"

    def copy_options(self, format: Format) -> str:
        return f"{LINES}, PREFIX '[\n', NEW_LINE ',\n', SUFFIX '\n]\n'"


class StepTrace(VendorReport):
    """Its CSV repeats two headers, which COPY would rename. So the template gives the lines."""

    def copy_options(self, format: Format) -> str:
        return LINES if format == "csv" else super().copy_options(format)


@dataclass(frozen=True)
class PyTorchReport(VendorReport):
    """A table of a PyTorch capture. Its name is `pytorch/` and that of its file."""

    layout = "torch_npu"
    unknown: str = ""
    """How its CSV spells NULL."""

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{PYTORCH_FOLDER}/{self.name.removeprefix('pytorch/')}.{format}"

    def copy_options(self, format: Format) -> str:
        as_vendor = f"FORMAT csv, HEADER true, NULLSTR '{self.unknown}', NEW_LINE '\\r\\n'"
        return as_vendor if format == "csv" else super().copy_options(format)


@dataclass(frozen=True)
class PyTorchCopy(PyTorchReport):
    """A table of the CANN part, which torch_npu copies into its own folder."""

    unknown: str = "N/A"

    @property
    def template(self) -> str:
        return VendorReport(self.name.removeprefix("pytorch/"), self.view).template


class Communication(VendorReport):
    """A JSON object in any format, from a template that gives each member's text."""

    layout = "system"

    @property
    def template(self) -> str:
        return f"export.vendor.msprof.{self.view}"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{ANALYSIS_FOLDER}/{self.view}.json"

    def copy_options(self, format: Format) -> str:
        """That the first member is not indented marks it as opprof's."""
        return f"{LINES}, PREFIX '{{\n', NEW_LINE ',\n', SUFFIX '\n}}\n'"


class PyTorchCommunication(Communication):
    layout = "torch_npu"

    @property
    def template(self) -> str:
        return f"export.vendor.torch_npu.{self.view}"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{PYTORCH_FOLDER}/{self.view}.json"


class PyTorchDocument(VendorReport):
    """What tells the vendor's tools of the capture. The template gives its path and its text."""

    layout = "torch_npu"

    def drafts(self, draft: Draft) -> Drafted:
        return draft.texts(self.template)


class DeviceFiles(VendorReport):
    """Each device's `info.json`, which only raw data has."""

    layout = "system"

    @property
    def template(self) -> str:
        return DEVICE_FILES

    def drafts(self, draft: Draft) -> Drafted:
        return draft.texts(self.template)


class PyTorchDeviceFiles(DeviceFiles):
    layout = "torch_npu"


class PyTorchTrace(Trace):
    layout = "torch_npu"

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{PYTORCH_FOLDER}/trace_view.json"


class GpuTrace(Trace):
    """A GPU gets no report of Ascend's. The header keeps `load` from taking this for an NPU's."""

    layout = "gpu"
    has_common_name = True

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return "trace.json"

    def copy_options(self, format: Format) -> str:
        prefix = f'{GPU_EXPORT_HEADER},"traceEvents":[\n'
        return f"{LINES}, PREFIX '{prefix}', NEW_LINE ',\n', SUFFIX '\n]}}\n'"


class LaunchReport(VendorReport):
    """A table of an operator capture: a CSV for each launch, or one file of another format."""

    layout = "msprof_op"

    def drafts(self, draft: Draft) -> Drafted:
        return self._by_launch(draft) if draft.format == "csv" else super().drafts(draft)

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{self.name}.{format}" if launch == "." else f"{launch}/{self.name}_{stamp}.csv"


class ReadLaunchReport(LaunchReport):
    """The same, of a capture that was read from such tables."""

    layout = "op_reports"


class LaunchTrace(VendorReport):
    layout = "msprof_op"

    def drafts(self, draft: Draft) -> Drafted:
        return self._by_launch(draft)

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{launch}/trace.json"


class PipeTrace(VendorReport):
    """The timeline of a launch's pipes. The vendor's is `trace.json`, which this never replaces."""

    layout = "kernel_code"
    takes_gzip = True
    smaller_with = "`opprof load --core-id`"

    @property
    def template(self) -> str:
        return "export.pipes.events"

    def drafts(self, draft: Draft) -> Drafted:
        for launch in draft.evaluator.rows("export.pipes.launches"):
            name, copy = self._begun(draft, launch["path"], launch_number=launch["launch_number"])
            yield name, copy.result()

    def file_name(self, stamp: str, format: Format, launch: str = ".") -> str:
        return f"{launch}/pipe_trace.json"

    def copy_options(self, format: Format) -> str:
        prefix = f'{{"displayTimeUnit":"ns","profilingType":"op",{EXPORT_MARK},"traceEvents":[\n'
        return f"{LINES}, PREFIX '{prefix}', NEW_LINE ',\n', SUFFIX '\n]}}\n'"


_OF_LAUNCHES = (
    ("OpBasicInfo", "op_basic_info"),
    ("PipeUtilization", "pipe_utilization"),
    ("ArithmeticUtilization", "arithmetic_utilization"),
    ("L2Cache", "l2_cache_hits"),
    ("Memory", "memory"),
    ("MemoryL0", "memory_l0"),
    ("MemoryUB", "memory_ub"),
    ("ResourceConflictRatio", "resource_conflict_ratio"),
)

REPORTS = (
    VendorReport("op_summary"),
    VendorReport("op_statistic"),
    VendorReport("task_time"),
    VendorReport("api_statistic"),
    VendorReport("communication_statistic"),
    VendorReport("l2_cache"),
    VendorReport("soc_pmu"),
    VendorReport("page_fault"),
    StepTrace("step_trace"),
    VendorReport("fusion_op"),
    VendorReport("msprof_tx"),
    VendorReport("aicpu"),
    VendorReport("dp"),
    VendorReport("aicpu_mi"),
    VendorReport("static_op_mem"),
    VendorReport("ccu_mission"),
    VendorReport("ccu_channel"),
    VendorReport("npu_mem"),
    VendorReport("npu_module_mem"),
    VendorReport("operator_memory"),
    VendorReport("memory_record"),
    VendorReport("hbm"),
    VendorReport("hccs"),
    *map(VendorReport, ("ddr", "llc_read_write", "pcie", "nic", "roce", "ub", "dvpp")),
    *map(VendorReport, ("ai_core_utilization", "ai_vector_core_utilization")),
    *map(VendorReport, ("cpu_usage", "process_cpu_usage", "sys_mem", "process_mem")),
    *(VendorReport(f"host_{part}_usage") for part in ("cpu", "mem", "disk", "network")),
    VendorReport("os_runtime_statistic"),
    Trace("trace"),
    Communication("analyze/communication", "communication"),
    Communication("analyze/communication_matrix", "communication_matrix"),
    PyTorchDocument("pytorch/profiler_info", "profiler_info"),
    PyTorchDocument("pytorch/profiler_metadata", "profiler_metadata"),
    PyTorchDeviceFiles("pytorch/device_info"),
    PyTorchReport("pytorch/kernel_details", "kernel_details", unknown="N/A"),
    PyTorchReport("pytorch/operator_details", "operator_details"),
    PyTorchReport("pytorch/step_trace_time", "step_trace_time"),
    PyTorchReport("pytorch/operator_memory", "operator_memory"),
    PyTorchReport("pytorch/memory_record", "memory_record"),
    PyTorchReport("pytorch/npu_module_mem", "npu_module_mem"),
    PyTorchCopy("pytorch/op_statistic"),
    PyTorchCopy("pytorch/api_statistic"),
    PyTorchCopy("pytorch/task_time"),
    PyTorchCopy("pytorch/l2_cache"),
    PyTorchCopy("pytorch/data_preprocess", "aicpu"),
    *(PyTorchCopy(f"pytorch/{name}") for name in ("soc_pmu", "hccs", "pcie", "nic", "roce")),
    PyTorchCommunication("pytorch/communication", "communication"),
    PyTorchCommunication("pytorch/communication_matrix", "communication_matrix"),
    PyTorchTrace("pytorch/trace_view", "export.vendor.torch_npu.trace_view"),
    GpuTrace("pytorch/trace_view", "export.trace.whole"),
    GpuTrace("trace", "export.trace.whole"),
    *(kind(*names) for kind in (LaunchReport, ReadLaunchReport) for names in _OF_LAUNCHES),
    LaunchTrace("trace", "launch_trace"),
    PipeTrace("trace"),
)
"""Those of a full export."""

CLUSTER_TRACE = "cluster_trace"
"""It is written only when it is named."""
