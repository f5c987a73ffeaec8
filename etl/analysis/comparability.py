"""Why two sides cannot be compared, and what to bear in mind when they can."""

from __future__ import annotations

from dataclasses import dataclass, field

from opprof.etl.choice import Choice
from opprof.etl.engine.evaluator import Row
from opprof.etl.wording import listed

MOST_LOST_RATIO = 0.05
_NOTABLE_OUTSIDE_RATIO = 0.2
_NOTABLE_UNMATCHED_RATIO = 0.5
_NOTABLE_UNATTRIBUTED_RATIO = 0.05
_WHERE_OPERATORS_ARE = {
    "GPU": "To record PyTorch operators, collect the trace with ProfilerActivity.CPU.",
    "NPU": "PyTorch operators are in trace_view.json, ascend_pytorch_profiler*.db or FRAMEWORK/, "
    "so give the whole *_ascend_pt folder.",
}


@dataclass
class Comparability:
    """`base` and `new` are the rows of `diff.sides`, and `basis` that of `diff.basis`."""

    base: Row
    new: Row
    basis: Row
    choices: list[Choice]
    is_gated: bool
    obstacles: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """The warnings that could hide a regression."""

    def doubt(self, message: str) -> None:
        self.warnings.append(message)
        self.doubts.append(message)

    @property
    def _named(self) -> list[tuple[str, Row]]:
        return [("BASE", self.base), ("NEW", self.new)]

    def check_contents(self) -> bool:
        """Returns whether there is anything to compare."""
        for (name, side), choice in zip(self._named, self.choices, strict=True):
            if choice and not side["worker_count"]:
                self.obstacles.append(
                    f"{name} has no operators in the selection ({choice}). See `opprof info`."
                )
            elif not (side["worker_count"] or side["launch_count"]):
                self.obstacles.append(f"{name} has no operators. See `opprof info`.")
        if self.obstacles:
            return False
        for count, kind in (
            ("worker_count", "a capture of a whole job"),
            ("launch_count", "an operator capture"),
        ):
            if bool(self.base[count]) != bool(self.new[count]):
                owner = "BASE" if self.base[count] else "NEW"
                self.obstacles.append(f"Only {owner} has {kind}.")
        return not self.obstacles

    def check_captures(self) -> None:
        is_same_part = self.choices[0] == self.choices[1]
        if is_same_part and set(self.base["capture_ids"]) & set(self.new["capture_ids"]):
            self.doubt("The same capture is on both sides.")
        if not self.basis["is_by_operator"]:
            self._doubt_if_other("chip", "The chips differ")
        self._doubt_if_other(
            "level", "The profiling levels differ, so the profiling overhead differs too"
        )
        for name, side in self._named:
            if side["lost_ratio"] > MOST_LOST_RATIO:
                self.obstacles.append(
                    f"{name} is missing {side['lost_ratio']:.0%} of the tasks or launches of a "
                    "device. Run `opprof info` to see what was lost."
                )
            elif side["damage"]:
                self.doubt(f"{name} has lost some data: {side['damage']}.")

    def check_forms(self, is_same_recording: bool) -> None:
        if is_same_recording and not set(self.base["capture_ids"]) & set(self.new["capture_ids"]):
            self.doubt("Both sides are the same recording, read from different files.")
        for name, side in self._named:
            if not side["has_kernels"]:
                ranks = side["ranks_without_kernels"]
                which = f" of rank {listed(ranks)}" if ranks else ""
                self.doubt(
                    f"The files of {name} have no kernels{which}, so only collectives are "
                    "compared. Kernels are in kernel_details.csv, trace_view.json and "
                    "ascend_pytorch_profiler*.db."
                )
            if not (side["has_collectives"] or self.basis["has_collectives"]):
                self.doubt(
                    f"The files of {name} have no collectives, so the collectives of the other "
                    "side are excluded. Collectives are in trace_view.json and communication.json."
                )
            if self.basis["has_kernels"] and not (side["has_unnamed"] or self.basis["has_unnamed"]):
                self.doubt(
                    f"The files of {name} list only kernels whose operator is known, so the "
                    "unnamed kernels of the other side are excluded. The trace has all kernels."
                )

    def check_workers(self) -> None:
        counts = self.base["worker_count"], self.new["worker_count"]
        ranks = self.base["ranks"], self.new["ranks"]
        if self.choices[0].ranks != self.choices[1].ranks:
            return
        if all(ranks) and ranks[0] != ranks[1]:
            if counts == (1, 1):
                self.doubt(f"BASE is rank {ranks[0][0]}, and NEW is rank {ranks[1][0]}.")
                return
            for name, own, other in (("BASE", *ranks), ("NEW", *ranks[::-1])):
                if missing := sorted(set(other) - set(own)):
                    self.obstacles.append(f"{name} has no operators on rank {listed(missing)}.")
        elif counts[0] != counts[1]:
            self.obstacles.append(
                "BASE ran operators on {} device(s), and NEW on {}.".format(*counts)
            )

    def check_steps(self, overlap: Row) -> None:
        self._doubt_if_other("step_source", "The steps were marked in different ways")
        if ratio := overlap["length_ratio"]:
            is_marked_alike = self.base["step_source"] == self.new["step_source"] != "period"
            is_alike = is_marked_alike and not self.basis["is_by_operator"]
            note = self.doubt if is_alike else self.refuse_if_gated
            note(
                f"Per step, NEW calls most operators {ratio:.4g} times as often as BASE. Check "
                "that a step means the same on both sides."
            )
        for (name, side), choice in zip(self._named, self.choices, strict=True):
            if side["has_only_warmup"]:
                cause = f"The selection of {choice}" if choice.is_by_time else "--warmup"
                self.obstacles.append(f"{cause} leaves no step on a device of {name}.")
            elif side["step_count"] == 1 and self.is_gated:
                self.doubt(f"Only one step of {name} is counted, so its noise is unknown.")
            if side["model_count"] > 1:
                self.doubt(
                    f"The steps of {name} are the iterations of {side['model_count']} models, "
                    "averaged together. Use --step-marker to mark whole steps."
                )
            if side["outside_ratio"] > _NOTABLE_OUTSIDE_RATIO:
                self.doubt(
                    f"{side['outside_ratio']:.0%} of the operator time of {name} is before its "
                    "first step or after its last step, and is excluded."
                )
        is_named = any(choice.names_steps for choice in self.choices)
        if bool(self.base["warmup_count"]) != bool(self.new["warmup_count"]) and not is_named:
            name = "NEW" if self.base["warmup_count"] else "BASE"
            self.refuse_if_gated(
                f"{name} has a single step, which may be a warm-up step, while the first step of "
                "the other side is excluded. Collect more steps, or use --warmup 0."
            )

    def check_phases(self, phases: list[Row]) -> None:
        if self.obstacles:
            return
        for name, own, other in (("BASE", "base", "new"), ("NEW", "new", "base")):
            if lone := [row["phase"] for row in phases if not row[f"{other}_ratio"]]:
                self.doubt(
                    f"Only {name} has {listed(lone)} steps among the counted steps, so these steps "
                    "are excluded."
                )
            if any(
                row[f"is_known_in_{own}"] > row[f"is_known_in_{other}"]
                for row in phases
                if row["phase"] == "all"
            ):
                self.doubt(
                    f"The phases of the steps are known only for {name}, so a different mix of "
                    "phases would look like a change in speed."
                )
        if not any(row["base_ratio"] and row["new_ratio"] for row in phases):
            self.obstacles.append("BASE and NEW have no phase in common.")

    def check_whole_captures(self, overlap: Row, expects_steps: bool) -> None:
        lacking = " and ".join(name for name, side in self._named if not side["has_steps"])
        way_out = (
            "Mark the steps with --step-marker, or give the number of iterations with --iterations."
        )
        if expects_steps:
            self.obstacles.append(
                "--warmup, --steps, --phase and --step-marker need steps, and there are no steps "
                f"in {lacking}. A pattern must match the whole name of a marker, an API call or an "
                "operator."
            )
        elif not overlap["common_count"]:
            self.obstacles.append(
                f"BASE and NEW have no operator in common, and there are no steps in {lacking} to "
                f"show that they did the same work. {way_out}"
            )
        elif overlap["length_ratio"]:
            self.obstacles.append(
                f"NEW calls most operators {overlap['length_ratio']:.4g} times as often as BASE, "
                f"so the captures seem to differ in length. There are no steps in {lacking}, so "
                f"the time per step cannot be calculated. {way_out}"
            )
        else:
            if self.basis["is_lone"]:
                way_out = (
                    "Use --fail-on launch_time to judge only the time per call, without warm-up."
                )
            self.warnings.append(
                f"There are no steps in {lacking}, so whole captures are compared, including any "
                f"warm-up. {way_out}"
            )

    def check_matching(self, overlap: Row) -> None:
        if (overlap["unmatched_ratio"] or 0) > _NOTABLE_UNMATCHED_RATIO:
            self.doubt(
                f"{overlap['unmatched_ratio']:.0%} of the operator time is in operators or shapes "
                "that only one side has. Check that both sides ran the same input."
            )

    def check_operators(self) -> None:
        if not self.basis["has_kernels"]:
            return
        for name, side in self._named:
            if not side.get("has_operators"):
                self.doubt(
                    f"No kernel of {name} has a PyTorch operator, so only totals and collectives "
                    "are compared, and nothing shows that both sides ran the same model. "
                    + _WHERE_OPERATORS_ARE["GPU" if side["device_kind"] == "GPU" else "NPU"]
                    + " A replayed graph has no PyTorch operators."
                )
            elif (side["unattributed_ratio"] or 0) > _NOTABLE_UNATTRIBUTED_RATIO:
                self.warnings.append(
                    f"{side['unattributed_ratio']:.0%} of the device time of {name} has no PyTorch "
                    "operator, for example because a graph was replayed or a launch was not "
                    "recorded. Operators may therefore seem faster than they are, or be missing."
                )
        lacking = [name for name, side in self._named if not side.get("has_modules")]
        if len(lacking) == 1 and all(side.get("has_operators") for _, side in self._named):
            self.warnings.append(
                f"{lacking[0]} has no modules, so modules are not compared. Collect with "
                "with_stack=True."
            )

    def check_models(self, likeness: Row) -> None:
        """A port may replace many operators or rename its modules, but hardly both."""
        known = {
            what: ratio
            for what in ("operator", "module")
            if (ratio := likeness[f"{what}_ratio"]) is not None
        }
        if lone := [
            f"{ratio:.0%} of one side's {what} time is in {what}s that the other side does not have"
            for what, ratio in known.items()
            if ratio > _NOTABLE_UNMATCHED_RATIO
        ]:
            if len(lone) == len(known):
                self.refuse_if_gated(f"These seem to be different models: {', and '.join(lone)}.")
            else:
                self.doubt(f"{lone[0]}. Check that both sides ran the same model.")
        if (likeness["input_ratio"] or 0) > _NOTABLE_UNMATCHED_RATIO and likeness["example"]:
            self.doubt(
                f"The operators' inputs differ: {likeness['example']}. Check that both sides have "
                "the same batch size and precision."
            )

    def refuse_if_gated(self, message: str) -> None:
        """A person can weigh it, and a gate cannot."""
        (self.obstacles if self.is_gated else self.warnings).append(message)

    def _doubt_if_other(self, fact: str, message: str) -> None:
        base, new = self.base[fact], self.new[fact]
        if base and new and base != new:
            self.doubt(f"{message}: {base} in BASE, {new} in NEW.")
