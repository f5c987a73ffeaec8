"""Whether a database was built from these templates."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from opprof.etl.cache import digest_of, sql_files
from opprof.etl.engine.templates import without_comments

_COMPILER = Path(__file__).with_name("formulas.py")
"""It writes part of the SQL. It is read as text, since syntax trees differ between Pythons."""
_PYTHON_COMMENT = re.compile(r'^ *(?:#.*|"""(?s:.*?)""")', re.MULTILINE)


@cache
def sql_digest() -> str:
    """Of the templates, less their comments. It needs no rendering, so any command can check it."""
    compiler = _PYTHON_COMMENT.sub("", _COMPILER.read_text("utf-8"))
    texts = {**sql_files(), _COMPILER.name: compiler}
    return digest_of(f"{path}\0{without_comments(text)}" for path, text in texts.items())
