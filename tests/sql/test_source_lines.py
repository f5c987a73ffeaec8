"""Which line is hot: from a binary's debug data, or from the vendor's files."""

import shutil
import subprocess
from collections import Counter

import pytest

from fixtures.binaries import COMPILER, compile_kernel
from fixtures.launches import basic_block_counts
from fixtures.operator_launch import Launch
from fixtures.simulator import BASE, Simulation, load_then_add
from tests.scenarios import with_scenario

needs_compiler = pytest.mark.skipif(not COMPILER, reason="install gcc")
SYMBOLIZER = shutil.which("addr2line")
# Block 0 ran 3 times, and block 2, which is all the rest, 15 times.
MAP = b"function: add\nstart addr: 0x0\nBBB id:0 Offset: 0x0\nBBB id:2 Offset: 0x10\n"


def built(folder):
    return folder.with_name(f"{folder.name}_build")


def counted(folder, flags, damage=lambda data: data):
    binary = damage(compile_kernel(built(folder), *flags.split()).read_bytes())
    counts = basic_block_counts().tobytes()
    files = {"kernel0Stub.o.bbbmap.0": MAP, "kernel0.extra.0": counts, "aicore_binary.o": binary}
    return [Launch(files=files, start_ns=start) for start in (10**9, 2 * 10**9)]


def own_lines(binary):
    """By address, as binutils finds them: the innermost first."""
    command = [SYMBOLIZER, "-a", "-i", "-e", binary, *map(hex, range(0, 256, 4))]
    stacks = {}
    for line in subprocess.run(command, capture_output=True, text=True, check=True).stdout.split():
        if line.startswith("0x"):
            stack = stacks[int(line, 16)] = []
        elif "/add.c:" in line and (number := line.rpartition(":")[2]).isdigit():
            stack.append(int(number))
    return {address: stack for address, stack in stacks.items() if stack}


@needs_compiler
@pytest.mark.parametrize("flags", ["-gdwarf-5", "-gdwarf-4"])
@with_scenario(counted)
def test_basic_blocks_count_for_the_authors_line_that_the_toolkit_was_inlined_on(profile):
    own, total = Counter(), Counter()
    for address, stack in own_lines(built(profile.folder) / "aicore_binary.o").items():
        own[stack[0]] += 3 if address < 16 else 15
        total.update(dict.fromkeys(stack, 3 if address < 16 else 15))
    lines = profile.rows("""
        SELECT source_line, executed_instruction_count, total_executed_instruction_count
        FROM source_lines
    """)

    assert own[3] > 0 and own[6] > 0 and total[7] == own[7] + own[3]
    assert sorted(lines) == sorted([(line, own[line], total[line]) for line in total] * 2)
    assert profile.column("SELECT DISTINCT source_path FROM source_lines") == [
        str(built(profile.folder) / "add.c")
    ]
    assert profile.problems == []


@needs_compiler
@with_scenario(lambda folder: counted(folder, "-g0"))
def test_without_debug_data_the_flag_is_named(profile):
    (message,) = profile.column("SELECT message FROM load_issues WHERE code = 'no_debug_data'")

    assert "Compile the kernel with -g." in message
    assert profile.rows("FROM source_lines") == []


@needs_compiler
@with_scenario(lambda folder: counted(folder, "-g", lambda data: data[: len(data) // 2]))
def test_a_damaged_binary_costs_only_the_lines(profile):
    assert profile.problems == ["binary_damaged"]
    assert profile.column("SELECT sum(execution_count) FROM basic_blocks") == [2 * 18]


def simulated_with_binary(folder, first_offset, start_file):
    simulation = Simulation(kernel="add")
    for offset in range(first_offset, 64, 4):
        simulation.cores["core0.veccore0"].run(offset, "SCALAR", "ADD", offset, offset + 2)
    dump = simulation.write(folder, "logs") / "dump"
    shutil.copy(compile_kernel(built(folder), "-g"), dump)
    if start_file:
        (dump / "pc_start_addr.txt").write_text(hex(BASE))


@needs_compiler
@pytest.mark.parametrize(("first_offset", "start_file"), [(0, False), (24, True)])
@with_scenario(simulated_with_binary)
def test_the_simulators_addresses_are_found_in_the_binary(profile, first_offset):
    stacks = own_lines(built(profile.folder) / "aicore_binary.o")
    lines = profile.rows(f"SELECT address - {BASE}, source_line FROM instructions ORDER BY ALL")

    assert lines == [(at, stacks.get(at, [None])[0]) for at in range(first_offset, 64, 4)]


def simulated(folder, forms):
    return load_then_add().write(folder, *forms.split())


@pytest.mark.parametrize("forms", ["csv traces", "csv trace", "charts"])
@with_scenario(simulated)
def test_the_vendors_files_give_each_line_its_work_and_its_waiting(profile):
    lines = profile.rows("""
        SELECT source_line, executed_instruction_count, cycles, busy_cycles, wait_cycles,
          total_executed_instruction_count
        FROM source_lines ORDER BY ALL
    """)

    assert lines == [(2, 1, 90, 90, 0, 9), (3, 4, 10_800, 4500, 0, 4), (4, 4, 2700, 900, 1800, 4)]


@pytest.mark.parametrize("forms", ["csv"])
@with_scenario(simulated)
def test_the_csv_files_alone_give_only_totals(profile):
    lines = profile.rows("""
        SELECT source_line, executed_instruction_count, total_executed_instruction_count,
          total_cycles
        FROM source_lines ORDER BY ALL
    """)

    assert lines == [(2, None, 9, 13_590), (3, None, 4, 10_800), (4, None, 4, 2700)]
