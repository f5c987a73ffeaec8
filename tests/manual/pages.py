"""The pages of the manual, and their blocks of code."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
WALKS = [
    "README.md",
    *(f"docs/{job}.md" for job in ("get-started", "training", "serving", "kernel", "gate")),
]
"""These start without a database."""
_BLOCK = re.compile(
    r'^```(\w*)(?: title="(.*)")?\n((?s:.*?))^```\n(?:\n```text\n((?s:.*?))^```\n)?', re.MULTILINE
)


@dataclass(frozen=True)
class Block:
    language: str
    file: str
    """The name under which the reader is told to save it."""
    code: str
    output: str
    """The `text` block right after it, in which a line of `...` stands for any lines."""

    @property
    def commands(self):
        return self.code.replace("\\\n", "").splitlines() if self.language == "sh" else []


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page):
    return [Block(*parts) for parts in _BLOCK.findall(text_of(page))]


def prose(page):
    return _BLOCK.sub("", text_of(page))


def name_of(page):
    return page.relative_to(ROOT).as_posix()
