"""Whether a database was built from these templates."""

from __future__ import annotations

from functools import cache

from opprof.etl.cache import digest_of, sql_files
from opprof.etl.engine.templates import without_comments


@cache
def sql_digest() -> str:
    """Of the templates, less their comments. It needs no rendering, so any command can check it."""
    return digest_of(f"{path}\0{without_comments(text)}" for path, text in sql_files().items())
