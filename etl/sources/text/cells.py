"""SQL for what a cell of a CSV file holds, and for whether that can be trusted."""

from __future__ import annotations

from opprof.etl.engine.quoting import literal
from opprof.etl.sources.text.columns import Column
from opprof.etl.sources.text.dialects import COMMA_NUMBER, POINT_NUMBER, DecimalMark
from opprof.etl.spreadsheets import original_sql

# The last is -1, as the vendor prints it from an unsigned number.
_NO_INTEGER = str(2**64 - 1)
_NO_NUMBER = r"(?i)|n/?a|[+-]?(nan|inf|infinity)|[*]"
_SPACED_THOUSANDS = r"[+-]?\d{1,3}([ \x{a0}\x{202f}]\d{3})+([.,]\d+)?"
_LEAST_IN_EXPONENT_FORM = 1e11
"""From here up, a spreadsheet shows and saves only the first digits of a number."""


def tidied(cell: str, column: Column, mark: DecimalMark | None) -> str:
    """Its text as the vendor would write it."""
    if column.type == "text":
        text = original_sql(f"nullif(nullif(trim({cell}, ' \t'), ''), 'N/A')")
        # trim() is slow, and few cells need it.
        ends_blank = f"ends_with({cell}, ' ') OR ends_with({cell}, '\t')"
        is_usual = f"{cell} >= '\"' AND NOT starts_with({cell}, '''') AND NOT ({ends_blank})"
        return f"CASE WHEN {cell} = 'N/A' THEN NULL WHEN {is_usual} THEN {cell} ELSE {text} END"
    # A cast allows white space, so the usual cell needs no work.
    usual = f"TRY_CAST({cell} AS DOUBLE) IS NOT NULL"
    if mark == ",":
        # The vendor's tab makes a cell text to a spreadsheet, which then leaves its point alone.
        usual = f"ends_with({cell}, chr(9)) AND {usual}"
    return f"CASE WHEN {usual} THEN {cell} WHEN {cell} <> 'N/A' THEN {_respelled(cell, mark)} END"


def value(text: str, column: Column) -> str:
    """From what `tidied` gives."""
    converted = column.converted(text)
    if column.type == "number":
        return f"CASE WHEN isfinite({converted}) THEN {converted} END"
    return converted


def is_wrong(text: str, column: Column) -> str:
    """Whether it is neither a number of the column's type nor a word for none."""
    number = f"TRY_CAST({text} AS DOUBLE)"
    is_right = {
        "number": "true",
        "integer": f"""
            {number} = floor({number}) AND (
              abs({number}) < {_LEAST_IN_EXPONENT_FORM} OR trim({text}) = '{_NO_INTEGER}'
              OR {column.converted(text)} IS NOT NULL AND NOT contains(lower({text}), 'e')
            )
        """,
    }.get(column.type, f"abs({number}) < {2**63 // 1000}")
    return f"""CASE
        WHEN isfinite({number}) THEN contains({text}, '_') OR NOT ({is_right})
        ELSE NOT regexp_full_match(trim({text}, ' \t'), '{_NO_NUMBER}')
    END"""


def is_shortened(text: str) -> str:
    """Whether an instant is in exponent form, and lacks some of its 19 digits."""
    return rf"regexp_matches({text}, '^\s*\d(\.\d{{0,17}})?[eE]')"


def is_round(cell: str, text: str) -> str:
    """Whether an instant has 15 digits and then zeros. NULL if it was safe from a spreadsheet."""
    return rf"""CASE
        WHEN NOT ends_with({cell}, chr(9)) AND TRY_CAST({text} AS DOUBLE) >= 1e15
          THEN regexp_full_match(trim({text}), '\d+0(\.0*)?')
    END"""


def _respelled(cell: str, mark: DecimalMark | None) -> str:
    # Before CANN 7.0, numbers have quotes of their own.
    trimmed = f"trim({cell}, ' \t\"')"
    text = f"""CASE
        WHEN regexp_full_match({trimmed}, '{_SPACED_THOUSANDS}')
          THEN regexp_replace({trimmed}, '[^-0-9.,]', '', 'g')
        ELSE {trimmed}
    END"""
    if not mark:
        return text
    pattern, thousands = (POINT_NUMBER, ",") if mark == "." else (COMMA_NUMBER, ".")
    return f"""CASE
        WHEN regexp_full_match({text}, {literal(pattern)})
          THEN replace(replace({text}, '{thousands}', ''), ',', '.')
        ELSE {trimmed}
    END"""
