"""Each job's page works from its first command to its last, and shows the true output."""

import pytest

from tests.manual.pages import WALKS, blocks

pytestmark = pytest.mark.replays


@pytest.mark.parametrize("page", WALKS)
def test_a_page_can_be_followed(page, follow):
    assert any(block.output for block in blocks(page))

    follow(page)


def test_the_chinese_readme_has_the_same_commands_and_output():
    def essence(page):
        return [
            ([command.partition("#")[0].strip() for command in block.commands], block.output)
            for block in blocks(page)
        ]

    assert essence("README.zh-CN.md") == essence("README.md")
