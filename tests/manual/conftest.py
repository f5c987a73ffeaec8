import re
import runpy
import shlex
import shutil
import subprocess

import pytest

from tests.manual import workspace
from tests.manual.pages import ROOT, blocks

NOT_RUN_HERE = {"msprof": "it needs an NPU", "pip": ".ci/run installs opprof in each way"}


def assert_shows(output, shown):
    """Line breaks and the widths of columns depend on the terminal."""

    def words(text):
        return " ".join(re.sub("─+", "", text).split())

    parts = re.split(r"(?m)^\.\.\.\n", shown)
    pattern = ".*".join(re.escape(words(part)) for part in parts)
    assert re.search(pattern, words(output)), f"The output is now:\n{output}"


@pytest.fixture(scope="session")
def example_folders(tmp_path_factory):
    workspace.write_folders(folder := tmp_path_factory.mktemp("examples"))
    return folder


@pytest.fixture
def follow(opprof, example_folders, tmp_path, request, monkeypatch):
    """Does what a page says, block by block, in a folder that has the example captures."""
    shutil.copytree(example_folders, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command):
        program, *arguments = shlex.split(command, comments=True)
        if program == "make":
            subprocess.run(
                ["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True
            )
        elif program == "msprof-analyze":
            assert "ERROR" not in request.getfixturevalue("msprof_analyze")(*arguments)
        elif program == "opprof":
            done, code = opprof(*arguments), re.search(r"# exits with (\d)", command)
            assert done.returncode == (int(code[1]) if code else 0), f"{command}\n{done.stderr}"
            return done.stdout
        elif program not in NOT_RUN_HERE:
            subprocess.run(command, shell=True, check=True)
        return ""

    def follow(page):
        for block in blocks(page):
            output = "".join(map(run, block.commands))
            if block.file:
                (tmp_path / block.file).parent.mkdir(exist_ok=True)
                (tmp_path / block.file).write_text(block.code, "utf-8")
            elif block.language == "sql":
                done = opprof("sql", block.code)
                output = done.stdout
                assert done.returncode == 0, done.stderr
                assert output.splitlines()[2:], f"No rows for:\n{block.code}"
            elif block.language == "python":
                script = tmp_path / "example.py"
                script.write_text(block.code, "utf-8")
                compile(block.code, script, "exec")
                if "import torch_npu" not in block.code:
                    runpy.run_path(str(script))
            if block.output:
                assert_shows(output, block.output)

    return follow
