"""The layer rules of docs/architecture.md."""

import re

import pytest

from opprof.etl.engine.catalogue import ROOT, default_catalogue
from opprof.etl.engine.core import CoreTable
from opprof.etl.sources.registry import SOURCES

CATALOGUE = default_catalogue()
CONTAINS = {s.name: s.contains + (s.in_files.completes if s.in_files else ()) for s in SOURCES}
OWNERS = {f"raw.{table}": source.name for source in SOURCES for table in source.table_names}
"""The other raw tables are the register of captures, which the loader writes for every source."""

ANY_SOURCE = ("core.", "derived.", "data.", "macros.")
MAY_READ = {
    "macros": ANY_SOURCE,
    "core": (),
    "sources": (*ANY_SOURCE, "sources.decoder_issues"),
    "derived": ANY_SOURCE,
    "rules": ANY_SOURCE,
    "v1": (*ANY_SOURCE, "v1."),
    "export": (*ANY_SOURCE, "export."),
    "commands": (*ANY_SOURCE, "v1.", "commands."),
}


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


FILES = {
    name_of(path): path.read_text("utf-8")
    for layer in MAY_READ
    for path in (ROOT / layer).rglob("*.sql")
}


def named_in(text):
    """Its refs, whether or not they are rendered, and the macros that it imports."""
    imports = re.findall(r"(?:import|from|include) '([\w/]+)\.sql'", text)
    refs = re.findall(
        r"'((?:raw|data|sources|core|derived|rules|v1|export|commands)\.[\w.]*)", text
    )
    return {*refs, *(path.replace("/", ".") for path in imports)}


def source_of(name):
    found = re.match(r"(?:sources|export\.vendor)\.(\w+)\.", name)
    return found and found[1]


def may_read(reader, read):
    layer, source = reader.partition(".")[0], source_of(reader)
    if read in OWNERS:
        # A vendor's report reads its source's steps, and not its records.
        return layer == "sources" and OWNERS[read] in (source, *CONTAINS.get(source, ()))
    if read.startswith("raw."):
        return layer in ("sources", "core", "commands")
    if source_of(read):
        is_own = source_of(read) in (source, *CONTAINS.get(source, ()))
        return is_own and (read.startswith("sources.") or layer == "export")
    if read.startswith("rules."):
        return reader in ("v1.answers.findings", "commands.replay.remedies")
    return read.startswith(MAY_READ[layer])


def test_every_template_reads_only_what_its_layer_may():
    rendered = [
        t for layer in ("sources", "derived", "rules", "v1") for t in CATALOGUE.layer(layer)
    ]
    reads = {(name, read) for name, text in FILES.items() for read in named_in(text)}
    reads |= {(t.name, read) for t in rendered for read in t.dependencies}

    assert len(reads) > len(FILES)
    assert sorted(pair for pair in reads if not may_read(*pair)) == []


@pytest.mark.parametrize(
    ("reader", "read"),
    [
        ("v1.device.tasks", "raw.api_event"),
        ("v1.capture.captures", "raw.captures"),
        ("rules.host_bound", "sources.msprof.host.calls"),
        ("derived.tasks", "sources.msprof.macros.codes"),
        ("derived.tasks", "v1.device.tasks"),
        ("sources.msprof.tasks", "raw.torch_marks"),
        ("sources.msprof.tasks", "sources.torch_npu.ranges"),
        ("sources.msprof_op.devices", "raw.api_event"),
        ("export.trace.events", "sources.msprof.host.calls"),
        ("export.vendor.msprof.hbm", "sources.msprof_op.devices"),
        ("export.vendor.msprof.hbm", "raw.hbm"),
    ],
)
def test_the_rules_forbid(reader, read):
    assert not may_read(reader, read)


def test_each_source_has_twin_folders():
    folders = {path.name for path in (ROOT / "sources").iterdir() if path.is_dir()}

    assert folders == CONTAINS.keys()


def test_no_answer_asks_what_kind_a_capture_is():
    kinds = "|".join(source.kind for source in SOURCES)
    asking = re.compile(rf"\bkind\b.*'({kinds})'|\bcapture\.sources\b")

    assert [
        name
        for name, text in FILES.items()
        if name.startswith(("derived.", "rules.", "v1.", "macros.")) and asking.search(text)
    ] == []


def read_by_a_load():
    pending = [step.name for step in CATALOGUE.steps(CONTAINS)]
    for name in pending:
        if name in FILES and name != "core.captures":
            pending += set(CATALOGUE[name].dependencies) - set(pending)
    return pending


def test_nothing_stored_reads_what_a_merge_can_change():
    stored = [CATALOGUE[name] for name in read_by_a_load() if name in FILES]
    code = {t.name: re.sub("--.*|'.*?'", "", t.text) for t in stored}
    readers = [t.name for t in stored if {"core.captures", "raw.captures"} & {*t.dependencies}]

    assert not {"core.labels", "raw.labels"} & {*read_by_a_load()}
    assert [t.name for t in stored if t.scope == "run"] == ["core.captures"]
    assert [n for n in readers if n != "core.captures" and re.search(r"\brun\b", code[n])] == []


def test_the_core_is_documented_and_has_no_ticks_hashes_or_vendor_codes():
    tables = [table for table in CATALOGUE.tables if isinstance(table, CoreTable)]
    notes = {f"{t.name}.{column}": note for t in tables for column, note in t.notes.items()}

    assert all(table.columns["capture_id"] == "BIGINT" for table in tables)
    assert [column for column, note in notes.items() if not note.endswith(".")] == []
    assert [
        column for column in notes if re.search(r"tick|_hash|_code$|stream_offset", column)
    ] == []


def test_no_line_of_sql_is_longer_than_a_line_of_python():
    lines = [line for path in ROOT.rglob("*.sql") for line in path.read_text("utf-8").splitlines()]

    assert [line for line in lines if len(line) > 100] == []
