"""The comment that a query has for each of its columns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

# DuckDB's own tokenizer leaves comments out.
_TOKEN = re.compile(r"""--.*|/\*(?s:.*?)\*/|'(?:[^']|'')*'|"(?:[^"]|"")*"|\w+|\S|\n""")
_AFTER_THE_LIST = {"FROM", "WHERE", "GROUP", "ORDER", "UNION", "EXCEPT", "INTERSECT", ";"}


@dataclass
class _Item:
    note: list[str]
    last_token: str

    @property
    def name(self) -> str:
        token = self.last_token
        return token[1:-1].replace('""', '"') if token.startswith('"') else token


@dataclass
class _Level:
    """What stands between one pair of brackets."""

    is_selecting: bool = False
    item: _Item | None = None


@dataclass
class _Scan:
    items: list[_Item] = field(default_factory=list)
    levels: list[_Level] = field(default_factory=lambda: [_Level()])
    above: list[str] = field(default_factory=list)
    previous: str = ""

    def comment(self, text: str, is_on_own_line: bool) -> None:
        if is_on_own_line:
            self.above.append(text)
        elif item := self.levels[-1].item:
            item.note.append(text)

    def code(self, token: str) -> None:
        word, level = token.upper(), self.levels[-1]
        if word in (")", "]", "}") and len(self.levels) > 1:
            self.levels.pop()
            level = self.levels[-1]
        if word == "SELECT" or (word in _AFTER_THE_LIST and self.previous != "DISTINCT"):
            level.is_selecting, level.item = word == "SELECT", None
        elif word == "," or (word, self.previous) == ("DISTINCT", "SELECT"):
            # A comma may lead its line, below the note. Another item follows both words.
            self.previous = ","
            return
        elif level.is_selecting and self.previous in ("SELECT", ","):
            level.item = _Item(self.above, token)
            self.items.append(level.item)
        elif level.item:
            level.item.last_token = token
        if word in ("(", "[", "{"):
            self.levels.append(_Level())
        self.above, self.previous = [], word


def column_notes(query: str) -> dict[str, str]:
    """The comment above or after each item of a select list, by its name. The last one wins."""
    scan, is_new_line = _Scan(), True
    for token in _TOKEN.findall(query):
        if token.startswith("--"):
            scan.comment(token.lstrip("-").strip(), is_new_line)
        elif token.startswith("/*"):
            scan.comment(" ".join(token[2:-2].split()), is_new_line)
        elif token != "\n":
            scan.code(token)
        is_new_line = token == "\n"
    return {item.name: " ".join(item.note) for item in scan.items if item.note}
