"""A CSV file gives the clean rows however it was saved, or is refused with the cause."""

import duckdb
import pytest

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile, Issue, Target
from opprof.etl.sources.text.columns import TextLayout, column
from opprof.etl.sources.text.tables import (
    RoundedTimes,
    has_columns,
    header_of,
    read_numbers,
    read_table,
)

LAYOUT = TextLayout(
    "ops",
    "An op.",
    (
        column("name", "text", "Op Name", "Name"),
        column("start_ns", "instant", "Start Time(us)"),
        column("duration_ns", "us", "Duration(us)"),
        column("cycles", "integer", "total_cycles"),
        column("ratio", "number", "mac_ratio"),
    ),
)
HEADER = "Name,Start Time(us),Duration(us),total_cycles,mac_ratio\n"
FIRST = '"""2,3""\n乘",1736408883704643.212\t,1234.5,2910056,0.25\n'
SECOND = "Add,1736408883704700.000\t,6.700,N/A,NA\n"
CLEAN = HEADER + FIRST + SECOND
ROWS = [
    ('"2,3"\n乘', 1736408883704643212, 1234500, 2910056, 0.25),
    ("Add", 1736408883704700000, 6700, None, None),
]
GERMAN = (
    "Name;Start Time(us);Duration(us);total_cycles;mac_ratio\n"
    '"""2,3""\n乘";1736408883704643.212\t;1.234,5;2.910.056;0,25\n'
    "Add;1736408883704700.000\t;6,700;N/A;NA\n"
)


class Reader:
    def __init__(self, folder):
        self.folder, self.connection = folder, duckdb.connect()
        self.target = Target(self.connection, 1)
        keys = "capture_id BIGINT, file_id INTEGER, row_index BIGINT"
        self.connection.execute(f"""
            SET preserve_insertion_order = false;
            CREATE SCHEMA opprof_raw;
            CREATE TABLE opprof_raw.ops (
              {keys}, name TEXT, start_ns BIGINT, duration_ns BIGINT, cycles BIGINT, ratio DOUBLE
            );
            CREATE TABLE opprof_raw.numbers ({keys}, name TEXT, value DOUBLE);
            BEGIN
        """)

    def file(self, content, name="ops.csv", file_id=0):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CaptureFile(path, name, path.stat().st_size, file_id, 0)

    def read(self, files):
        return [each for each in read_table(self.target, files, LAYOUT) if isinstance(each, Issue)]

    def rows(self, columns="* EXCLUDE (capture_id, file_id, row_index)", table="ops"):
        query = f"SELECT {columns} FROM opprof_raw.{table} ORDER BY file_id, row_index, name"
        return self.connection.sql(query).fetchall()


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "mixed line ends": HEADER.replace("\n", "\r\n") + FIRST + SECOND.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "title": "Run 7,,,,\nRows,2\n\n" + CLEAN,
    "empty rows": HEADER + "\n" + FIRST + " \n,,,,\n" + SECOND + ",,,,\n\n",
    "header twice": HEADER + FIRST + "\ufeff" + HEADER + SECOND,
    "names retyped": "name , START TIME (us),Duration\uff08us\uff09,Total Cycles,mac_ratio\n"
    + FIRST
    + SECOND,
    "empty columns": "".join(f",{row[:-1]},,\n" for row in (HEADER, FIRST, SECOND)),
    "thousands": CLEAN.replace("1234.5,2910056", '"1,234.5","2,910,056"'),
    "exponents": CLEAN.replace("1234.5,2910056", "1.2345E+03,2910056.0"),
    "decimal commas": GERMAN,
    "spaced thousands": GERMAN.replace("1.234,5;2.910.056", "1\xa0234,5;2 910 056"),
    "tabs": GERMAN.replace("\t", "").replace(";", "\t"),
    "other words for none": CLEAN.replace("N/A,NA", f"{2**64 - 1},-nan"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_gives_the_same_rows_however_it_was_saved(reader, content):
    file = reader.file(content)

    assert has_columns(header_of(file.path), "Name", "Duration(us)", "total_cycles")
    assert reader.read(file) == []
    assert reader.rows() == ROWS


REFUSED = {
    "word": (CLEAN.replace("6.700", "#REF!"), r"line 4: Duration\(us\) is '#REF!', which is not"),
    "below a title": ("Run 7\n\n" + CLEAN.replace("Add", "\nAdd").replace("NA", "5%"), "line 7"),
    "fraction": (CLEAN.replace("2910056", "2.5"), "line 2: total_cycles is '2.5'"),
    "rounded count": (CLEAN.replace("2910056", "1.23457E+11"), "not an exact whole number"),
    "too large": (CLEAN.replace("6.700", "1e30"), "line 4: Duration"),
    "either mark": ('Name,Duration(us)\nAdd,"6,700"\n', "line 2: .* is '6,700'"),
    "both marks": (CLEAN.replace("6.700", '"6,7"'), "line 4: .* is '6,7'"),
    "totals": (CLEAN + "Total,,1241.2,2910056,0.25\n", "line 5: the row 'Total' contains totals"),
    "short row": (HEADER + "Mul,1\n" + SECOND, "line 2: .*'Mul' has too few cells"),
    "long row": (CLEAN.replace("Add", "Add<1,2>"), "line 4: the cell 'NA' is beyond the last"),
    "stray quote": (HEADER + 'A"' + SECOND + SECOND, "line 2: .* quote that is not closed"),
    "gbk": (CLEAN.encode("gbk"), "line 3: the bytes b3 cb .* are not UTF-8"),
    "endless row": (CLEAN + "x" * 2_000_000, "line 5: the row is longer than 1,000,000"),
    "column twice": ("Name,Type,name\nA,B,C\n", "has 2 columns 'Name'"),
    "empty": ("", "has no header"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_doubtful_file_is_refused_and_the_transaction_goes_on(reader, content, message):
    with pytest.raises(CaptureError, match=rf"ops\.csv.*{message}"):
        reader.read(reader.file(content))

    assert reader.rows() == []


@pytest.mark.parametrize("start", ["1.73641E+15", "1736408883704640", "1736408883704640.00"])
def test_times_that_a_spreadsheet_rounded_are_refused(reader, start):
    with pytest.raises(RoundedTimes, match=r"line 2.*spreadsheet has rounded.*original"):
        reader.read(reader.file(f"{HEADER}Add,{start},1,1,1\nMul,N/A,1,1,1\n"))

    assert reader.rows() == []


def test_whole_microseconds_are_not_taken_for_rounded(reader):
    reader.read(reader.file("Name,Start Time(us)\nA,1736408883704640\nB,1736408883704641\n"))

    assert reader.rows("start_ns, cycles") == [
        (1736408883704640000, None),
        (1736408883704641000, None),
    ]


@pytest.mark.parametrize("kept_bytes", [3, 9, 10, 20, 40])
def test_a_cut_file_keeps_its_whole_rows(reader, kept_bytes):
    (issue,) = reader.read(reader.file(CLEAN.encode() + FIRST.encode()[:kept_bytes]))

    assert (issue.severity, issue.path) == ("data_loss", "ops.csv")
    assert "line 5" in issue.message
    assert reader.rows() == ROWS


@pytest.mark.parametrize("name", ["a*.csv", "a?.csv", "[a]b.csv", "it's.csv.gz", "\udcff.csv"])
def test_a_path_is_no_pattern(reader, name):
    reader.file(HEADER + SECOND, "ab.csv")

    reader.read(reader.file(CLEAN, name))

    assert reader.rows() == ROWS


def test_text_that_an_export_made_inert_comes_back(reader):
    reader.read(reader.file("Name,Type\n'=SUM(A1),x\n'quoted',x\n"))

    assert reader.rows("name") == [("=SUM(A1)",), ("'quoted'",)]


def test_files_that_are_read_together_count_their_own_rows(reader):
    files = [reader.file(text, f"{n}.csv", n) for n, text in enumerate([CLEAN, GERMAN, CLEAN])]

    reader.read(files)
    read_numbers(reader.target, files, "numbers", ["mac_ratio", "absent"])

    assert reader.rows("file_id, row_index") == [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)]
    assert reader.rows("file_id, row_index, name, value", "numbers") == [
        (n, 0, "mac_ratio", 0.25) for n in range(3)
    ]


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 999, b"\xff\xfe\0", b'[{"a",b}]'])
def test_any_file_may_be_asked_for_its_header(reader, content):
    assert not has_columns(header_of(reader.file(content).path), "Name")


def test_a_point_before_the_vendors_tab_is_decimal_among_decimal_commas(reader):
    reader.read(reader.file(GERMAN.replace("1.234,5", "316.720\t")))

    assert reader.rows("duration_ns") == [(316_720,), (6700,)]
