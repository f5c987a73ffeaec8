"""Why two sides cannot be compared, and what to bear in mind when they can."""

from __future__ import annotations

from dataclasses import dataclass, field

from opprof.etl.analysis.comparison import KernelChange
from opprof.etl.engine.evaluator import Row
from opprof.etl.wording import listed

MOST_LOST_RATIO = 0.05
_NOTABLE_OUTSIDE_RATIO = 0.2
_NOTABLE_UNMATCHED_RATIO = 0.5


@dataclass
class Comparability:
    """`base` and `new` are the rows of `diff.sides`."""

    base: Row
    new: Row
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
        for name, side in self._named:
            if not (side["worker_count"] or side["launch_count"]):
                self.obstacles.append(f"{name} has no ops. See `opprof info`.")
        if self.obstacles:
            return False
        for count, kind in (("worker_count", "a job"), ("launch_count", "an operator")):
            if bool(self.base[count]) != bool(self.new[count]):
                owner = "BASE" if self.base[count] else "NEW"
                self.obstacles.append(f"Only {owner} has the capture of {kind}.")
        return not self.obstacles

    def check_captures(self) -> None:
        if set(self.base["capture_ids"]) & set(self.new["capture_ids"]):
            self.doubt("The same capture is on both sides.")
        self._doubt_if_other("chip", "The chips differ")
        self._doubt_if_other("level", "The profiling levels differ, and so does what they cost")
        for name, side in self._named:
            if side["lost_ratio"] > MOST_LOST_RATIO:
                self.obstacles.append(
                    f"{name} lacks {side['lost_ratio']:.0%} of a device's tasks or launches. "
                    "`opprof info` shows what was lost."
                )
            elif side["damage"]:
                self.doubt(f"{name} has lost some data: {side['damage']}.")

    def check_workers(self) -> None:
        counts = self.base["worker_count"], self.new["worker_count"]
        ranks = self.base["ranks"], self.new["ranks"]
        if all(ranks) and ranks[0] != ranks[1]:
            if counts == (1, 1):
                self.doubt(f"BASE is rank {ranks[0][0]}, and NEW rank {ranks[1][0]}.")
                return
            for name, own, other in (("BASE", *ranks), ("NEW", *ranks[::-1])):
                if missing := sorted(set(other) - set(own)):
                    self.obstacles.append(f"{name} has no ops of rank {listed(missing)}.")
        elif counts[0] != counts[1]:
            self.obstacles.append("BASE ran ops on {} device(s), and NEW on {}.".format(*counts))

    def check_steps(self, overlap: Row) -> None:
        self._doubt_if_other("step_source", "The steps were marked in different ways")
        if ratio := overlap["length_ratio"]:
            is_marked_alike = self.base["step_source"] == self.new["step_source"]
            note = self.doubt if is_marked_alike else self._refuse_if_gated
            note(
                f"A step of NEW calls most ops {ratio:.4g} times as often as one of BASE. Check "
                "that a step means the same on both sides."
            )
        for name, side in self._named:
            if side["has_only_warmup"]:
                self.obstacles.append(f"--warmup leaves no step on a device of {name}.")
            elif side["step_count"] == 1 and self.is_gated:
                self.doubt(f"Only one step of {name} counts, so its noise is unknown.")
            if side["model_count"] > 1:
                self.doubt(
                    f"The steps of {name} are the iterations of {side['model_count']} models, "
                    "averaged together. --step-marker can mark whole steps."
                )
            if side["outside_ratio"] > _NOTABLE_OUTSIDE_RATIO:
                self.doubt(
                    f"{side['outside_ratio']:.0%} of the op time of {name} comes before its first "
                    "step or after its last, and is left out."
                )
        if bool(self.base["warmup_count"]) != bool(self.new["warmup_count"]):
            name = "NEW" if self.base["warmup_count"] else "BASE"
            self._refuse_if_gated(
                f"{name} has a single step, which may be a warm-up, and the other side's first "
                "step is left out. Collect more steps, or give --warmup 0."
            )

    def check_whole_captures(self, overlap: Row, expects_steps: bool) -> None:
        lacking = " and ".join(name for name, side in self._named if not side["has_steps"])
        way_out = "Mark them with --step-marker."
        if expects_steps:
            self.obstacles.append(
                f"--warmup and --step-marker need steps, and there are none in {lacking}. The "
                "pattern must match the whole name of a marker, an API or an op."
            )
        elif not overlap["common_count"]:
            self.obstacles.append(
                f"The sides have no op in common, and there are no steps in {lacking} to show "
                f"that they did the same work. {way_out}"
            )
        elif overlap["length_ratio"]:
            self.obstacles.append(
                f"NEW calls most ops {overlap['length_ratio']:.4g} times as often as BASE, so the "
                f"captures seem to differ in length, and there are no steps in {lacking} to "
                f"divide by. {way_out}"
            )
        else:
            self.warnings.append(
                f"There are no steps in {lacking}, so whole captures are compared, with any "
                f"warm-up. {way_out}"
            )

    def check_matching(self, overlap: Row) -> None:
        if (overlap["unmatched_ratio"] or 0) > _NOTABLE_UNMATCHED_RATIO:
            self.doubt(
                f"{overlap['unmatched_ratio']:.0%} of the op time is in ops or shapes that only "
                "one side has. Check that both ran the same input."
            )

    def check_kernels(self, kernels: list[KernelChange], pairs: list[Row]) -> None:
        def named(fault: str) -> str:
            return listed([pair["kernel"] for pair in pairs if pair[fault]])

        if not pairs:
            self.obstacles.append("The operator captures have no kernel in common.")
        elif vanished := [each.kernel for each in kernels if each.status == "vanished"]:
            self._refuse_if_gated(f"NEW has not measured {listed(vanished)}.")
        added = [each.kernel for each in kernels if each.status == "new"]
        if added and self.is_gated:
            self.doubt(f"BASE has not measured {listed(added)}, whose time is not judged.")
        for pair in pairs:
            if pair["base_name"] != pair["kernel"]:
                note = self.warnings.append if pair["has_same_stem"] else self._refuse_if_gated
                note(
                    f"{pair['base_name']} is paired with {pair['kernel']} only because each is the "
                    "one kernel of its side."
                )
        if names := named("untimed_count"):
            self._refuse_if_gated(f"A launch of {names} has lost its duration.")
        if names := named("is_other_mix"):
            self._refuse_if_gated(
                f"The launches of {names} differ much in time, and the sides have different "
                "numbers of them, so the means may be of different shapes."
            )
        if names := named("is_other_frequency"):
            self.doubt(f"The cores ran {names} at different frequencies.")

    def _refuse_if_gated(self, message: str) -> None:
        """A person can weigh it, and a gate cannot."""
        (self.obstacles if self.is_gated else self.warnings).append(message)

    def _doubt_if_other(self, fact: str, message: str) -> None:
        base, new = self.base[fact], self.new[fact]
        if base and new and base != new:
            self.doubt(f"{message}: {base} in BASE, {new} in NEW.")
