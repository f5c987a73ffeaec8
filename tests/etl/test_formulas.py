"""Compiling the tables of formulas to SQL."""

import duckdb
import pytest

from opprof.etl.engine import digest, formulas
from opprof.etl.engine.reference import reference_table


def column(report, family, header):
    (layout,) = formulas.layouts(report, [family])
    (found,) = (column for column in layout.columns if column.header == header)
    return found


def test_an_operand_keeps_its_own_arithmetic_together():
    sql = formulas.substitute("part / whole", "part : whole", "e1 : e1 + e2")

    assert sql == "e1 / (e1 + e2)"


def test_only_whole_names_are_replaced_and_only_once():
    sql = formulas.substitute("busy / busy_cycles + less", "busy : less", "less : busy")

    assert sql == "less / busy_cycles + busy"


def test_a_formula_with_too_few_operands_is_refused():
    with pytest.raises(ValueError, match="shorter"):
        formulas.substitute("part / whole", "part : whole", "e1")


def test_inputs_follow_terms_and_leave_out_the_rest():
    inputs = formulas.inputs(["l2_write_misses + e9"], ["910B"])

    assert inputs.events == [9, 1282, 1283]
    assert list(inputs.terms) == ["other_write_misses", "l2_write_misses"]


def test_a_term_is_listed_after_those_that_it_reads():
    terms = [row["term"] for row in reference_table("term_formulas")]

    for position, term in enumerate(terms):
        read = formulas.inputs(formulas.inputs([term]).terms[term].values()).terms
        assert set(read) <= set(terms[:position]), term


def test_a_kind_of_core_has_only_its_own_metrics():
    names = {(metrics.family, metrics.core): metrics.names for metrics in formulas.metrics()}

    assert "vec_ratio" not in names["910B", "cube"]
    assert {"cube_ratio", "vec_ratio"} <= set(names["310P", "core"])


@pytest.mark.parametrize(
    ("report", "family", "header", "core", "factor"),
    [
        ("PipeUtilization", "910B", "aiv_mte2_time(us)", "vector", "0.001"),
        ("PipeUtilization", "310P", "aic_vec_ratio", None, "1"),
        ("Memory", "910B", "L1_to_GM_datas(KB)(estimate)", "cube", "0.0009765625"),
        ("Memory", "A5", "aic_mte2_instructions", "cube", ""),
    ],
)
def test_a_header_gives_the_core_and_the_unit(report, family, header, core, factor):
    found = column(report, family, header)

    assert (found.core, found.factor) == (core, factor)


def test_a_quotient_by_zero_is_unknown_but_zero_for_the_vendor():
    (cube,) = (m for m in formulas.metrics() if (m.family, m.core) == ("910B", "cube"))
    ours = cube.expressions[cube.names.index("cube_ratio")]
    vendors = column("PipeUtilization", "910B", "aic_cube_ratio").sql
    block = "SELECT 5 AS cube_busy, 0 AS span_cycles, 'inf'::DOUBLE AS zero_divisor"

    assert duckdb.sql(f"SELECT {ours}, {vendors} FROM ({block})").fetchall() == [(None, 0)]


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("reversed(", "list(", True),
        ("The tables of formulas", "Tables", False),
        ("import re\n", "# A comment.\nimport re\n", False),
    ],
)
def test_the_digest_covers_the_code_but_not_its_comments(monkeypatch, tmp_path, old, new, is_stale):
    before, text = digest.sql_digest(), digest._COMPILER.read_text("utf-8")
    assert old in text
    (changed := tmp_path / "formulas.py").write_text(text.replace(old, new), "utf-8")
    monkeypatch.setattr(digest, "_COMPILER", changed)

    assert (digest.digest_of_templates() != before) == is_stale
