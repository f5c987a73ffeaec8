"""The commands and queries of all other pages work on a database that has some of everything."""

import shutil

import pytest

from opprof import etl
from tests.manual import workspace
from tests.manual.pages import PAGES, WALKS, blocks, name_of

pytestmark = pytest.mark.replays

TESTED_APART = {*WALKS, "README.zh-CN.md", "CONTRIBUTING.md"}
"""The last has a test for an example."""


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return workspace.write_database(tmp_path_factory.mktemp("database"))


@pytest.mark.parametrize(
    "page", [name_of(page) for page in PAGES if blocks(page) and name_of(page) not in TESTED_APART]
)
def test_the_examples_of_a_page_work(page, follow, database, tmp_path):
    shutil.copy(database, tmp_path)

    follow(page)


def test_the_recipes_that_calculate_get_the_planted_numbers(database):
    def recipe(words):
        (query,) = (block.code for block in blocks("docs/sql.md") if words in block.code)
        return connection.sql(query)

    tflops = 2 * 512 * 1024 * 2048 / 100_000 / 1e3
    with etl.connect(database) as connection:
        assert recipe("AS tflops").filter("op_type = 'MatMulV2'").fetchall() == [
            (
                "MatMulV2",
                "512,1024;2048,1024",
                pytest.approx(tflops),
                pytest.approx(tflops / 163.84),
            )
        ]
        assert recipe("FROM expert_loads").fetchall() == [
            ("experts", None, 0, 0.5, 0),
            ("experts", None, 1, 1.5, 600_000),
        ]
