"""What `summary`, `report` and `diff` say of a kernel's stalls and code."""

import re

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.simulator import load_then_add
from opprof import etl

# Of 9,000 cycles, 1,000 issue and 5,400 wait for flags. Each core reads 1 MiB into its UB.
COUNTS = {9: 6400, 112: 1000, 1795: 4500, 1783: 900, 12: 900, 1293: 8192, 62: 8192}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    counts = dict.fromkeys(range(1, 2048), 0) | COUNTS
    write_launches(folder / "device", Launch("Add", block_dim=2, cycles=9000, counts=counts))
    for name, seed in (("simulated", 0), ("slower", 50)):
        load_then_add(seed).write(folder / name, "logs", "charts")
    db = folder / "profile.duckdb"
    etl.load([folder / name for name in ("device", "simulated", "slower")], db=db, run="all")
    return db


def words(text):
    return " ".join(text.split())


def test_the_summary_names_the_flags_and_the_hot_lines(db, opprof):
    device, simulated = (
        words(opprof("summary", "--db", db, "--capture", name).stdout)
        for name in ("device", "simulated")
    )

    assert "Waiting for flag 3 from another core 50.0%" in device
    assert "Issuing instructions 11.1%" in device
    assert simulated.startswith("all: the simulator, 1 launch")
    # Of the 7,290 cycles in which a pipe was held, line 3 has the loads' 4,500.
    assert "Hot source lines, by the cycles in which they occupied a pipe" in simulated
    assert simulated.index(":3 ") < simulated.index("61.7%") < simulated.index(":4 ")


def sections(db, capture):
    """The text of each. They need no script, and test_report.py shows the page in a browser."""
    page = etl.report(db.with_name("report.html"), db=db, capture=capture).path.read_text("utf-8")
    found = re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.DOTALL)
    return {name: words(re.sub("<[^>]*>", "", text)) for name, text in found}


def test_the_report_shows_stalls_memory_paths_and_hot_lines(db):
    device, simulated = sections(db, "device"), sections(db, "simulated")

    assert "Waiting for flag 3 from another core 50.0%" in device["stalls"]
    assert "2 MiB 55.6% of peak" in device["paths"]
    assert "Compile the kernel with -g" in device["code"]
    assert "Waiting for flag 0 from mte2 15.4%" in simulated["stalls"]
    assert "61.7%" in simulated["code"]


def test_simulated_runs_compare_with_each_other_and_not_with_a_device(db):
    simulated, slower, device = (db.with_name(name) for name in ("simulated", "slower", "device"))

    assert etl.diff(simulated, slower, fail_above=5).verdict == "regressed"
    with pytest.raises(etl.DiffError, match="One side is simulated"):
        etl.diff(simulated, device, fail_above=5)
