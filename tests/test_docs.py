import re
from pathlib import Path

import pytest
from typer.main import get_command

from fixtures.launches import every_launch
from fixtures.scenarios import everything
from opprof import etl
from opprof.cli.main import app
from opprof.cli.reference import markdown
from opprof.etl.reference import reference_table
from opprof.etl.reports import REPORTS
from opprof.etl.writer.launch import Launch
from opprof.etl.writer.operator import write_launches

ROOT = Path(__file__).parent.parent
PAGES = ("guide", "damage", "records", "operators", "writer", "reports")
GUIDE = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in PAGES)


def test_the_view_reference_is_current():
    assert (ROOT / "docs/views.md").read_text("utf-8") == markdown(etl.views()), "run `make docs`"


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([\w/]+\.md)", page.read_text("utf-8"))
    ]

    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_query_in_the_guide_finds_rows(load, tmp_path):
    profile = load(everything(), labels={"lr": "0.1"})
    (binary,) = profile.column("SELECT min(kernel_name) FROM kernels")
    for version in (1, 2):
        launches = [*every_launch(version), Launch(binary, seed=version)]
        etl.load(write_launches(tmp_path / f"v{version}", *launches), db=profile.db)
    queries = re.findall(r"```sql\n(.*?)```", GUIDE, re.DOTALL)

    assert queries
    for query in queries:
        assert profile.rows(query), query


@pytest.mark.parametrize("name", get_command(app).commands)
def test_the_guide_has_every_command_and_option(name):
    options = [
        option for parameter in get_command(app).commands[name].params for option in parameter.opts
    ]

    assert f"opprof {name}" in GUIDE
    assert [option for option in options if option.startswith("--") and option not in GUIDE] == []


def test_the_guide_has_every_report_function_and_issue_code():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "etl").rglob("*.py"))
    codes = re.findall(
        r'(?:Issue|_report)\(\s*"\w+",\s*"(\w+)"|issue_at\(\w+, \w+, "(\w+)"', sources
    )
    names = [
        *("".join(code) for code in codes),
        *(row["code"] for row in reference_table("issue_codes")),
        *(report.name for report in REPORTS),
        *etl.__all__,
    ]

    assert codes
    assert [name for name in names if f"`{name}" not in GUIDE] == []
