"""Whether a database was built from these templates."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from opprof.etl.cache import cached_file, digest_of, sql_files
from opprof.etl.engine.templates import without_comments

_COMPILER = Path(__file__).with_name("formulas.py")
"""It writes part of the SQL. It is read as text, since syntax trees differ between Pythons."""
_PYTHON_COMMENT = re.compile(r'^ *(?:#.*|"""(?s:.*?)""")', re.MULTILINE)


@cache
def sql_digest() -> str:
    """It needs no rendering, so any command can check it."""
    return digest_file().read_text("ascii")


def digest_file() -> Path:
    return cached_file("digest", lambda path: path.write_text(digest_of_templates(), "ascii"))


def digest_of_templates() -> str:
    """Less their comments."""
    texts = {path: content.decode() for path, content in sql_files().items()}
    texts[_COMPILER.name] = _PYTHON_COMMENT.sub("", _COMPILER.read_text("utf-8"))
    return digest_of(f"{path}\0{without_comments(text)}".encode() for path, text in texts.items())
