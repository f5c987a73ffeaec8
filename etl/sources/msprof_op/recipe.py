"""How a dump must be read: for which chip, and with which events in which pass."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from opprof.etl.sources.capture import Issue, Severity
from opprof.etl.sources.msprof_op import plans
from opprof.etl.sources.msprof_op.assumptions import Assumption
from opprof.etl.sources.msprof_op.dump import Dump
from opprof.etl.sources.msprof_op.folders import INFO
from opprof.etl.sources.msprof_op.layouts import L2_COUNTERS
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS
from opprof.etl.sources.msprof_op.options import OperatorOptions
from opprof.etl.sources.msprof_op.plans import Plan
from opprof.etl.sources.msprof_op.release import full_plan_of, has_lost_last_passes
from opprof.etl.sources.msprof_op.socs import family_of, is_listed
from opprof.etl.sources.msprof_op.subsets import application_plan

_NAME_THE_CHIP = "Load the capture again with --soc-version and --replace."
_BLOCK_RECORD = 0x29


@dataclass
class Recipe:
    dump: Dump
    options: OperatorOptions
    family: str | None = None
    plan: Plan | None = None
    """None if the events are not known, and then no counter gives a metric."""
    assumptions: dict[str, Assumption] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._assume(self._soc_version())
        self._assume(self._replay_mode())
        if self.family:
            self._choose_plan(self.family)
            self.dump.issues += self._misfits()

    def value(self, setting: str) -> str | None:
        return self.assumptions[setting].value if setting in self.assumptions else None

    @property
    def report_groups(self) -> list[str]:
        """Kernel and range replay collect every event, so only the user can leave a report out."""
        if self.plan and self.plan.name == plans.BASIC_INFO:
            return []
        wanted: tuple[str, ...] = REPORT_GROUPS
        if self.options.aic_metrics:
            wanted = self.options.aic_metrics.groups
        elif self.plan and self.plan.is_subset:
            wanted = tuple((self.value("aic_metrics") or "").split(","))
        return [group for group in REPORT_GROUPS if group in wanted]

    def _assume(self, assumption: Assumption) -> None:
        self.assumptions[assumption.setting] = assumption

    def _report(self, severity: Severity, code: str, message: str, name: str = "") -> None:
        self.dump.issues.append(Issue(severity, code, message, self.dump.place_of(name)))

    def _soc_version(self) -> Assumption:
        stated, given = self.dump.info.get("Run Soc Version"), self.options.soc_version
        as_stated = Assumption("soc_version", stated, "dump", "The value is in op_basic_info.txt.")
        if not self.dump.info and INFO not in self.dump.files:
            self._report("warning", "launch_info_missing", "The file is missing.", INFO)
        elif not self.dump.info and self.dump.read(INFO):
            message = "The file has no key=value line in UTF-8."
            self._report("warning", "launch_info_missing", message, INFO)
        if self.dump.vendor_files.are_foreign:
            message = "The CSV files next to dump/ belong to another launch, so they are not used."
            self._report("warning", "vendor_files_foreign", message)
        self.family = family_of(stated or "")
        if given and self.family:
            is_only_family = family_of(given) == self.family and not is_listed(given)
            if is_only_family or given.lower() == (stated or "").lower():
                return as_stated
            is_used = family_of(given) == self.family
            message = f"The file names {stated}, but --soc-version is {given}. "
            message += f"{given if is_used else stated} is used."
            self._report("warning", "soc_version_differs", message, INFO)
            return Assumption.given("soc_version", given) if is_used else as_stated
        if self.family:
            return as_stated
        if given and not _contradicts(self.dump, family_of(given)):
            self.family = family_of(given)
            return Assumption.given("soc_version", given)
        if given:
            cause = f"The records do not match an {given}"
        else:
            cause = f"The chip {stated} is unknown" if stated else "No file names the chip"
        self._report(
            "data_loss", "chip_unknown", f"{cause}, so no record is decoded. {_NAME_THE_CHIP}"
        )
        return as_stated if stated else replace(as_stated, source="default", reason=f"{cause}.")

    def _replay_mode(self) -> Assumption:
        keys = list(self.dump.info)
        has_late_frequency = {"Is MC2", "Current Freq"} <= set(keys) and (
            keys.index("Current Freq") > keys.index("Is MC2")
        )
        if self.options.replay_mode:
            return Assumption.given("replay_mode", self.options.replay_mode)
        if self.dump.piece or has_late_frequency:
            reason = "The frequencies were recorded separately from the other data."
            return Assumption("replay_mode", "range", "dump", reason)
        if "Pid" in keys:
            return Assumption("replay_mode", "kernel", "dump", "op_basic_info.txt has a Pid.")
        if "Device Id" in keys:
            return Assumption("replay_mode", "application", "dump", "op_basic_info.txt has no Pid.")
        return Assumption("replay_mode", "kernel", "default", "This is the default of msprof op.")

    def _choose_plan(self, family: str) -> None:
        metrics = self.options.aic_metrics
        is_repacked = self.value("replay_mode") == "application" and family != "310P"
        if self.options.plan:
            release = Assumption.given("plan", self.options.plan)
        else:
            release = full_plan_of(self.dump, family, is_pass_count_telling=not is_repacked)
        assert release.value
        full = plans.full_plan(release.value)
        if metrics:
            self._assume(Assumption.given("aic_metrics", str(metrics)))
        if basic_info := self._basic_info(family, is_repacked):
            self._assume(basic_info)
            self.plan, release = plans.basic_info_plan(full), replace(release, is_doubtful=False)
        elif is_repacked:
            self.plan, groups = application_plan(self.dump, full, metrics)
            self._assume(groups)
        else:
            self.plan = full
        self._assume(release)

    def _basic_info(self, family: str, is_repacked: bool) -> Assumption | None:
        """Whether it is the one pass without events that BasicInfo alone gives."""
        metrics, vendor_files = self.options.aic_metrics, self.dump.vendor_files
        if self.dump.last_pass > 1 or (metrics and metrics.groups):
            return None
        if metrics:
            return self.assumptions["aic_metrics"]
        if self.options.plan or not self.dump.passes or vendor_files.groups:
            return None
        if "OpBasicInfo" in vendor_files.reports:
            return Assumption(
                "aic_metrics", "BasicInfo", "vendor_files", "The capture has no other CSV file."
            )
        if is_repacked or (family == "910B" and has_lost_last_passes(self.dump)):
            return None
        return Assumption(
            "aic_metrics", "BasicInfo", "dump", "There is one pass.", is_doubtful=True
        )

    def _misfits(self) -> Iterator[Issue]:
        if not self.plan:
            message = self.assumptions["aic_metrics"].reason
            message += (
                " Therefore, no metric can be calculated from the counters. Check --aic-metrics, "
                "--replay-mode and --plan."
            )
            yield Issue("data_loss", "events_unknown", message, self.dump.place_of())
            return
        count, name = self.plan.pass_count, self.plan.name
        has_l2_run = (name, self.value("replay_mode")) == ("B10", "kernel") or (
            name == "P7" and "L2Cache" in self.report_groups
        )
        if has_l2_run and not self.dump.read(L2_COUNTERS.stream):
            lost = (
                "there is no hit rate" if name == "P7" else "the roofline may overstate GM writes"
            )
            where = self.dump.place_of(L2_COUNTERS.stream)
            yield Issue("warning", "l2_counters_missing", f"The file is missing, so {lost}.", where)
        for number in sorted(self.dump.passes.keys() ^ range(1, count + 1)):
            where = self.dump.place_of(f"DeviceProf{number}.bin")
            if number > count:
                message = f"Plan {name} has {count} passes, so this file was skipped. Check --plan."
                yield Issue("warning", "pass_beyond_plan", message, where)
            else:
                option = "--aic-metrics" if self.plan.is_subset else "--plan"
                message = f"Pass {number} of {count} is missing, unless {option} {name} is wrong."
                yield Issue("data_loss", "pass_missing", message, where)


def _contradicts(dump: Dump, family: str | None) -> bool:
    """Whether the first pass cannot be this family's. Each keeps its cycles in another word."""
    data = dump.read(dump.passes[min(dump.passes)].name) if dump.passes else b""
    words = np.frombuffer(data, "<u8", len(data) // 128 * 16).reshape(-1, 16)
    is_block_record = words[:, 0] & 63 == _BLOCK_RECORD
    fits = {
        "910B": ((words[:, 1] == 0) & (words[:, 5] == 0)).any(),
        "A5": (is_block_record & (words[:, 1] > 0)).any(),
        "310P": (~is_block_record & (words[:, 2] > 0)).all(),
    }
    return bool(words.any() and not fits[family or ""])
