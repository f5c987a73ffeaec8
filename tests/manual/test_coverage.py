"""The manual names all that there is, and nothing that there is not."""

import re

import pytest
from cogapp import Cog
from typer.main import get_command

from opprof import etl
from opprof.cli.commands import application
from opprof.cli.reference import markdown
from opprof.etl.engine.reference import reference_table
from tests.manual.pages import PAGES, ROOT, name_of, prose, text_of
from tests.surface.listing import EVERY_REPORT, recorded

FOR_USERS = [
    page for page in PAGES if page.stem not in ("architecture", "CONTRIBUTING", "CHANGELOG")
]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_what_is_generated_is_current():
    pages = map(str, ROOT.glob("docs/reference/*.md"))

    assert text_of("docs/reference/views.md") == markdown(etl.views()), "run `make docs`"
    assert Cog().main(["cog", "--check", "-P", *pages]) == 0, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_to_its_file_and_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_index_has_every_page():
    index = text_of("docs/README.md")
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")]

    assert [page for page in pages if f"({page})" not in index] == ["README.md"]


def test_a_command_in_a_sentence_has_only_options_that_exist():
    commands = get_command(application()).commands
    mentions = re.findall(r"`opprof ([a-z]+)([^`]*)`", "".join(map(prose, PAGES)))

    assert mentions
    for name, rest in mentions:
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", rest)) <= options, f"opprof {name}{rest}"


def test_no_block_of_code_escapes_the_tests_by_its_indentation():
    assert [name_of(page) for page in FOR_USERS if re.search(r"\n\n {4}\S", prose(page))] == []


def test_no_page_sends_a_user_to_an_internal_schema_or_file():
    internal = re.compile(r"opprof_(raw|core|model)|[` ]sql/(data|commands|rules)|[` (/]etl/")

    assert [name_of(page) for page in FOR_USERS if internal.search(text_of(page))] == []


def test_the_reference_has_every_report_function_and_rule():
    text = "".join(map(text_of, ROOT.glob("docs/reference/[!v]*.md")))
    rules = {row["rule"] for row in reference_table("advice")}

    assert [
        name for name in (*EVERY_REPORT, *etl.__all__) if not re.search(rf"[` ]{name}\b", text)
    ] == []
    assert [
        rule for rule in rules if f"| `{rule}` |" not in text_of("docs/reference/findings.md")
    ] == []


def test_the_table_from_huaweis_files_to_the_views_has_real_columns():
    section = text_of("docs/reference/differences.md").split("\n## ")[1]
    columns = {f"{view.name}.{column.name}" for view in etl.views() for column in view.columns}
    headers = [line.replace("_<stamp>", "") for line in recorded() if ".csv: columns " in line]
    file = None

    for row in re.findall(r"^\|(.*?)\|(.*?)\|(.*)\|$", section, re.MULTILINE)[2:]:
        files, theirs, ours = (re.findall(r"`([^`]+)`", cell) for cell in row)
        file = files[0] if files else file
        known = {
            name
            for line in headers
            if f"/{file}:" in line
            for name in line.split(" columns ")[1].split(",")
        }
        assert set(theirs) <= known, file
        assert {name for name in ours if "." in name} <= columns
