"""The options of `load` that decide what is stored."""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.errors import UsageError
from opprof.etl.loading.label_pattern import LabelPattern
from opprof.etl.sources.found import Found
from opprof.etl.sources.registry import SOURCES
from opprof.etl.sources.source import Options, Source


@dataclass(frozen=True)
class LoadOptions:
    run: str | None
    labels: dict[str, str]
    strict: bool
    replace: bool
    step_marker: str | None
    by_source: dict[str, Options]
    label_pattern: LabelPattern | None = None

    def __post_init__(self) -> None:
        if "" in (self.run, self.step_marker, *self.labels):
            raise UsageError("A run name, a label key or a step marker cannot be empty.")

    def own(self, source: Source) -> Options:
        """With those of the sources that it contains."""
        parts = (self.by_source[name] for name in source.with_contained)
        return {name: value for part in parts for name, value in part.items()}

    def stored_with(self, place: Found) -> dict[str, object]:
        return {
            "run": self.run,
            "labels": self.labels_at(place.as_given(place.root)),
            **self.steps(place.source.name),
            **self.own(place.source),
        }

    def labels_at(self, path: str) -> dict[str, str]:
        return self.labels | (self.label_pattern.labels(path) if self.label_pattern else {})

    def steps(self, source_name: str) -> dict[str, str]:
        is_refused = any(s.name == source_name and not s.takes_step_marker for s in SOURCES)
        return {} if is_refused or not self.step_marker else {"step_marker": self.step_marker}

    def run_of(self, place: Found) -> str:
        return self.run or place.under.name or str(place.under)
