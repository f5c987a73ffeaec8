import re
from pathlib import Path

import pytest
from typer.main import get_command

from fixtures.faults import experts
from fixtures.launches import every_launch
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.pytorch import training
from fixtures.sampled_capture import sampled
from fixtures.scenarios import everything, on_a_950
from opprof import etl
from opprof.cli.commands import MODULES, application
from opprof.cli.reference import markdown
from opprof.etl.engine.reference import reference_table
from opprof.etl.exports.reports import REPORTS
from tests.surface import issue_codes

pytestmark = pytest.mark.replays

ROOT = Path(__file__).parent.parent
PAGES = sorted(page for page in ROOT.glob("docs/*.md") if page.stem != "views")
GUIDE = "".join(page.read_text("utf-8") for page in PAGES)
COOKBOOK = (ROOT / "docs/cookbook.md").read_text("utf-8")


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


@pytest.fixture(scope="module")
def documented(tmp_path_factory):
    """A database that has something for every query."""
    folder = tmp_path_factory.mktemp("docs")
    db = folder / "profile.duckdb"
    base = [everything().write(folder / "PROF_1"), training(pid=5000).write(folder / "torch")]
    etl.load(base, db=db, run="base", labels={"lr": "0.1"})
    runs = [experts().write(folder / "new"), on_a_950(pid=950).write(folder / "PROF_950")]
    runs.append(sampled(7000).write(folder / "sampled"))
    for version in (1, 2):
        launches = [*every_launch(version), Launch("Add_kernel", seed=version)]
        runs.append(write_launches(folder / f"v{version}", *launches))
    etl.load(runs, db=db)
    with etl.connect(db) as connection:
        yield connection


def queries(page):
    return re.findall(r"```sql\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def recipe(number):
    section = COOKBOOK.split(f"### {number}. ")[1]
    return section.split("```sql\n")[1].split("```")[0]


@pytest.mark.parametrize(
    "query",
    [
        pytest.param(query, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, query in enumerate(queries(page), 1)
    ],
)
def test_every_query_in_the_docs_finds_rows(documented, query):
    assert documented.sql(query).fetchall()


def test_the_cookbook_has_a_query_for_each_of_twenty_questions():
    sections = re.split(r"^### (\d+)\. ", COOKBOOK, flags=re.MULTILINE)[1:]

    assert sections[::2] == [str(number) for number in range(1, 21)]
    assert all("```sql" in section for section in sections[1::2])


def test_the_recipes_that_calculate_get_the_planted_numbers(documented):
    tflops = 2 * 512 * 1024 * 2048 / 100_000 / 1e3

    assert documented.sql(recipe(17)).filter("op_type = 'MatMulV2'").fetchall() == [
        ("MatMulV2", "512,1024;2048,1024", pytest.approx(tflops), pytest.approx(tflops / 163.84))
    ]
    assert documented.sql(recipe(19)).fetchall() == [
        ("new", None, 0, 0.5, 0),
        ("new", None, 1, 1.5, 600_000),
    ]


@pytest.mark.parametrize("name", MODULES)
def test_the_guide_has_every_command_and_option(name):
    options = [
        option
        for parameter in get_command(application([name])).commands[name].params
        for option in parameter.opts
    ]

    assert f"opprof {name}" in GUIDE
    assert [option for option in options if option.startswith("--") and option not in GUIDE] == []


def test_the_guide_has_every_report_function_and_issue_code():
    codes = issue_codes.given()
    names = [*codes, *(report.name for report in REPORTS), *etl.__all__]

    assert codes
    assert [name for name in names if f"`{name}" not in GUIDE] == []


def test_the_answers_page_has_every_rule():
    page = (ROOT / "docs/answers.md").read_text("utf-8")

    assert [row for row in reference_table("advice") if f"| `{row['rule']}` |" not in page] == []
