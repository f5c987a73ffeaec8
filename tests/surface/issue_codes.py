"""The codes of `load_issues`: those that opprof can give, and those that the docs list."""

import ast
import re
from pathlib import Path

from opprof.etl.engine.reference import reference_table

ROOT = Path(__file__).parents[2]
_CODE_POSITIONS = {"Issue": 1, "cls": 1, "_report": 1, "issue_at": 2}
"""The calls that make an issue, and which argument is its code."""


def given():
    counted = {row["code"] for row in reference_table("issue_codes")}
    return {*counted, *_named_in_sql(), *_named_in_python()}


def documented():
    page = (ROOT / "docs/reference/load-issues.md").read_text("utf-8")
    tables = re.findall(r"^\| Severity \| Code \|.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    cells = (row.split("|")[2] for table in tables for row in table.splitlines())
    return {code for cell in cells for code in re.findall(r"`(\w+)`", cell)}


def _named_in_sql():
    for path in ROOT.glob("sql/sources/**/*.sql"):
        for expression in re.findall(r"(?:'\w+'|CASE .* END) AS code\b", path.read_text("utf-8")):
            yield from re.findall(r"(?:^|THEN |ELSE )'(\w+)'", expression)


def _named_in_python():
    for path in ROOT.glob("etl/sources/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            for expression in _code_expressions(node):
                texts = (each for each in ast.walk(expression) if isinstance(each, ast.Constant))
                yield from (text.value for text in texts if isinstance(text.value, str))


def _code_expressions(node):
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _CODE_POSITIONS:
            named = [each.value for each in node.keywords if each.arg == "code"]
            return [*node.args[_CODE_POSITIONS[name] :][:1], *named]
        case ast.Assign([ast.Name("code")], value):
            return [value]
        case ast.Assign([ast.Name("_FAULTS")], ast.Dict(keys)):
            return keys
    return []
