"""The templates of `sql/commands/diff/`. To them a view holds both sides, with a `side`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from duckdb import DuckDBPyConnection

from opprof.etl.analysis.comparison import Per
from opprof.etl.analysis.gate import MEASURES
from opprof.etl.analysis.sides import SideInput
from opprof.etl.choice import Choice
from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.evaluator import Evaluator, Row
from opprof.etl.engine.scopes import WholeDatabase
from opprof.etl.engine.templates import layer_of
from opprof.etl.engine.thresholds import changed_in

SECOND_CATALOG = "other"
"""The name under which NEW's database is attached, unless it is BASE's."""


@dataclass(frozen=True)
class _BothSides(WholeDatabase):
    base: SideInput
    new: SideInput

    @cached_property
    def is_one_file(self) -> bool:
        return self.base.db.samefile(self.new.db)

    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        if not (view := super().relation(name, catalogue)):
            return None
        if layer_of(name) == "data":
            return view
        second = "profile" if self.is_one_file else SECOND_CATALOG
        if self.is_one_file and catalogue.header(name).scope == "run":
            # No filter makes such a view cheaper, so it is read once.
            sides = (
                f"('{side}', {capture_id})"
                for side, side_input in (("base", self.base), ("new", self.new))
                for capture_id in side_input.capture_ids
            )
            return (
                f"(SELECT side, own.* FROM profile.{view} AS own "
                f"JOIN (VALUES {', '.join(sides)}) AS sides (side, capture_id) USING (capture_id))"
            )
        halves = (
            f"SELECT '{side}' AS side, * FROM {catalog}.{view} "
            f"WHERE capture_id IN ({', '.join(map(str, side_input.capture_ids))})"
            for side, catalog, side_input in (
                ("base", "profile", self.base),
                ("new", second, self.new),
            )
        )
        return f"({' UNION ALL '.join(halves)})"


@dataclass(frozen=True)
class Compared:
    """What the user has asked to compare. The templates see each field."""

    warmup: int | None
    choices: dict[str, Choice]
    ops: list[str]
    ignored_ops: list[str]
    wants_span: bool
    """`span` is a measure of whole captures, so steps that nothing marks then do not count."""
    iterations: dict[str, int] | None = None
    """Each side's, if the user has given them."""
    needs_steps: bool = False
    """Whether an option marks or chooses steps."""


class SideTables:
    def __init__(self, connection: DuckDBPyConnection, inputs: list[SideInput], compared: Compared):
        scope, self.compared = _BothSides(*inputs), compared
        self.have_same_thresholds = scope.is_one_file or (
            changed_in(connection) == changed_in(connection, SECOND_CATALOG)
        )
        self._evaluator = Evaluator(connection, scope, measures=MEASURES, **vars(compared))

    @cached_property
    def basis(self) -> Row:
        """Most other templates depend on it, so ask for it first."""
        (basis,) = self.rows("basis")
        self._evaluator.options["basis"] = basis
        basis |= self.rows("stepping")[0]
        basis |= {"is_lone": False, "is_per_iteration": bool(self.compared.iterations)}
        if self._may_be_lone(basis):
            basis |= self.rows("loops.lone")[0]
        if self._is_per_call(basis):
            basis |= {"is_per_step": False, "is_per_iteration": True}
        return basis

    @property
    def per(self) -> Per:
        if self.basis["is_per_iteration"]:
            return "iteration" if self.compared.iterations else "call"
        return "step" if self.basis["is_per_step"] else "capture"

    def rows(self, name: str) -> list[Row]:
        return self._evaluator.rows(f"commands.diff.{name}")

    def _may_be_lone(self, basis: Row) -> bool:
        compared = self.compared
        if basis["has_launches"] or basis["is_by_operator"] or not basis["has_jobs"]:
            return False
        is_narrowed = compared.ops or compared.ignored_ops or any(compared.choices.values())
        return bool(basis["has_dominant_kernels"] or (is_narrowed and not basis["is_per_step"]))

    def _is_per_call(self, basis: Row) -> bool:
        """Lone kernels are compared by the call, unless steps or whole captures are alike."""
        compared = self.compared
        if not basis["is_lone"] or compared.iterations or compared.needs_steps:
            return False
        if basis["is_per_step"]:
            # A profiler's one step is often put around a whole benchmark.
            is_whole = basis["has_single_steps"] and compared.choices["base"].window is None
            return bool(is_whole and not basis["has_same_kernel"])
        is_alike = basis["has_same_kernel"] and basis["has_same_calls"]
        return not is_alike or compared.warmup is not None
