"""Reading labels from a capture's path, by a pattern such as `{op}/{impl}_b{batch}`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from string import Formatter

from opprof.etl.database.inspection import CaptureInfo
from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import UsageError
from opprof.etl.wording import counted, listed

_KEY = re.compile(r"[\w.-]+")
_VALUES = {"": "([^/]+)", "d": "([0-9]+)"}
_ARCHIVE_ENDING = re.compile(r"\.(zip|tgz|tbz2|txz|tar(\.\w+)?)$")
_FILE = r".*\.(json|csv|db)(\.gz)?"


@dataclass(frozen=True)
class LabelPattern:
    text: str
    keys: tuple[str, ...]
    expression: re.Pattern[str]
    depth: int
    ends_in_capture: bool
    """Whether it covers the profiler's own folder or file, and not only the folders above."""

    @classmethod
    def of(cls, text: str, taken_keys: Collection[str] = ()) -> LabelPattern:
        """`taken_keys` are those of `--label`."""
        path = text.replace("\\", "/").removeprefix("./").strip("/")
        try:
            pieces = list(Formatter().parse(path))
        except ValueError as error:
            raise _refusal(text, "has an unmatched brace") from error
        keys: list[str] = []
        expression = sample = ""
        for literal, key, form, conversion in pieces:
            expression += "[^/]*".join(map(re.escape, re.split(r"\*+", literal)))
            sample += literal
            if key is None:
                continue
            if not _KEY.fullmatch(key) or conversion or form not in _VALUES:
                raise _refusal(text, "has a field that is not {name}, or {name:d} for digits")
            if key in keys or key in taken_keys:
                raise _refusal(text, f"gives {key!r} a second value")
            if keys and not literal:
                raise _refusal(text, f"has nothing between {{{keys[-1]}}} and {{{key}}}")
            keys.append(key)
            expression += _VALUES[form]
            sample += "0"
        if not keys:
            raise _refusal(text, "defines no label")
        parts = sample.split("/")
        ends_in_capture = parts[-1] == "*" or _is_profilers(parts[-1].replace("*", "_"))
        return cls(text, tuple(keys), re.compile(expression), len(parts), ends_in_capture)

    def labels(self, path: str) -> dict[str, str]:
        """None at all unless it matches the path's last folders, each of them whole."""
        parts = [_ARCHIVE_ENDING.sub("", part) for part in re.split(r"[/\\]", path)]
        while parts and _is_profilers(parts[-1]):
            if self.ends_in_capture and (found := self._at_end_of(parts)):
                return found
            parts.pop()
        return self._at_end_of(parts)

    def warnings(self, captures: Iterable[CaptureInfo]) -> Iterator[str]:
        paths = [each.path for each in captures if not each.labels.keys() >= set(self.keys)]
        if paths:
            ends = ["/".join(re.split(r"[/\\]", path)[-self.depth - 1 :]) for path in paths]
            yield (
                f"The label pattern {self.text!r} does not match the folders of "
                f"{counted(len(paths), 'capture')}, so it adds no labels to {listed(ends, 5)}."
            )

    def _at_end_of(self, parts: list[str]) -> dict[str, str]:
        found = self.expression.fullmatch("/".join(parts[-self.depth :]))
        return dict(zip(self.keys, found.groups(), strict=True)) if found else {}


def _is_profilers(name: str) -> bool:
    rows = (row for row in reference_table("name_words") if row["role"] == "profilers_folder")
    patterns = (_FILE, *(row["pattern"] for row in rows))
    return any(re.fullmatch(each, name) for each in patterns)


def _refusal(text: str, fault: str) -> UsageError:
    return UsageError(
        f"The label pattern {text!r} {fault}. Write it like '{{op}}/{{impl}}_b{{batch}}'."
    )
