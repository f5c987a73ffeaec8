"""An A5's timelines and PC samples. No real ones are known, so these bytes are written by hand."""

import pytest

from fixtures.operator_launch import Launch
from tests.scenarios import with_scenario

SPANS = """
    SELECT core_name, pipe, role, name, start_cycle, cycles FROM pipe_spans
    ORDER BY start_cycle, role, pipe
"""
SAMPLES = "SELECT core_name, address, reason, sample_count FROM pc_samples ORDER BY ALL"
CLOSING = "0100 880d 0100 990d 0100 aa0d 0100 bb0d 0100 cc0d 0100 dd0d 0100 ee0d 0100 ff0d"


def chunk(header, entries):
    """What follows the valid bytes is left over in the buffer. Its size would start more jobs."""
    return bytes.fromhex(header) + bytes.fromhex(entries).ljust(2**21, b"\xf1")


def a5(**files):
    named = {name.replace("__", "."): data for name, data in files.items()}
    return Launch(soc_version="Ascend950PR_9599", files=named)


def pipe_timeline():
    # Core 2, its second vector core, 12 valid bytes.
    first = chunk(
        "0200 0200 0c000000",
        "0a00 11f0"  # after 10 cycles, SCALAR and MTE2 are busy
        "e803 0070"  # a kind that is skipped, with its 1,000 cycles
        "0500 0744",  # after 5 more, region 7 begins on MTE2
    )
    second = chunk(
        "0200 0200 34000000",
        "1400 12f0"  # after 20, VECTOR and MTE2
        "0500 074c"  # after 5, region 7 ends
        "0000 09a0"  # mark 9 on FIXP
        "0001 00f0"  # after 256, nothing is busy
        f"{CLOSING} 0100 01f0",
    )
    return a5(timeline__bin__2=first, timeline__bin__10=second)


@with_scenario(pipe_timeline, jobs=1)
def test_a_pipe_timeline_has_busy_stretches_regions_and_marks(profile, assert_imports_whole):
    assert [row[1:] for row in profile.rows(SPANS)] == [
        ("mte2", "busy", "mte2", 10, 286),
        ("scalar", "busy", "scalar", 10, 25),
        ("mte2", "region", "Region7", 15, 25),
        ("vec", "busy", "vec", 35, 261),
        ("fixpipe", "mark", "MarkStamp9", 40, 0),
    ]
    assert profile.column("SELECT DISTINCT core_name FROM pipe_spans") == ["core2.veccore1"]
    assert profile.problems == []
    assert_imports_whole(profile.file("trace"))


def instruction_timeline(has_map):
    entries = chunk(
        "0000 0000 34000000",
        "0a00 0126"  # 0x601 begins on CUBE
        "0200 0146"  # and on MTE2
        "0800 0126"  # it ends on CUBE
        "1e00 0146"  # and on MTE2
        "0100 0126"  # it begins again, and has no end
        f"{CLOSING}",
    )
    names = b"region_id=1537,pipe=cube,kind=0,pc=0x1a0,opcode=MMAD\n"
    return a5(timeline__bin__0=entries, **({"dfx_region_map__txt": names} if has_map else {}))


@pytest.mark.parametrize(("has_map", "name"), [(True, "MMAD"), (False, "Instr1537")])
@with_scenario(instruction_timeline, jobs=1)
def test_an_instruction_is_a_pair_of_marks(profile, name):
    assert profile.rows(SPANS) == [
        ("core0.cubecore0", "cube", "work", name, 10, 10),
        ("core0.cubecore0", "mte2", "work", "Instr1537", 12, 38),
    ]


def sampled(start=b"0x124408000100", header="0100 0100 20000000"):
    samples = chunk(
        header,
        "2a0000 02 00 05 00 00 00 00 00 01 00000000"  # address 0x150: empty, scoreboard, active
        "2a0000 00 00 ff 00 00 00 00 03 00 00000000",  # scoreboard, others
    )
    later = chunk("0000 0000 10000000", "280000 00 01 00 02 03 04 05 00 00 00000000")
    offset = bytes.fromhex("4000000000000000")
    return a5(
        pcSampling__bin__0=samples + later, pc_start_pcsampling__txt=start, PcOffset__bin=offset
    )


@with_scenario(lambda: sampled(), jobs=1)
def test_a_sample_has_its_place_in_the_binary_and_its_reason(profile):
    assert profile.rows(SAMPLES) == [
        ("core0.cubecore0", 0, "divergence_stack_spill", 5),
        ("core0.cubecore0", 0, "nop", 1),
        ("core0.cubecore0", 0, "register_bank_conflict", 2),
        ("core0.cubecore0", 0, "resource_conflict", 3),
        ("core0.cubecore0", 0, "warp_sync", 4),
        ("core1.veccore0", 0x10, "active", 1),
        ("core1.veccore0", 0x10, "instruction_buffer_empty", 2),
        ("core1.veccore0", 0x10, "operand_not_ready", 260),
        ("core1.veccore0", 0x10, "other", 3),
    ]
    assert profile.problems == []


@with_scenario(lambda: sampled(start=b""), lambda: sampled(header="0100 0900 20000000"), jobs=1)
def test_damage_costs_the_addresses_or_one_chunk(profiles):
    unplaced, damaged = profiles

    assert unplaced.rows(
        "SELECT DISTINCT address, sum(sample_count) FROM pc_samples GROUP BY ALL"
    ) == [(None, 281)]
    assert damaged.column("SELECT DISTINCT core_name FROM pc_samples") == ["core0.cubecore0"]
    assert damaged.problems == ["chunk_damaged"]
