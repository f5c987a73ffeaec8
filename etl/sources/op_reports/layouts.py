"""The raw tables of operator reports."""

from __future__ import annotations

from opprof.etl.sources.records.layout import CAPTURE_ID, FILE_ID, Field, Table, file_table
from opprof.etl.sources.text.columns import TextLayout, column

LAUNCHES = TextLayout(
    "op_report_launches",
    "A row of OpBasicInfo.csv, or the same from visualize_data.bin.",
    (
        column("name", "text", "Op Name"),
        column("kernel_type", "text", "Op Type"),
        column("duration_us", "number", "Task Duration(us)"),
        column("block_dim", "integer", "Block Dim", "Block Num"),
        column("mix_block_dim", "integer", "Mix Block Dim", "Mix Block Num"),
        column("device_id", "integer", "Device Id"),
        column("pid", "integer", "Pid"),
        column("current_mhz", "number", "Current Freq"),
        column("rated_mhz", "number", "Rated Freq"),
    ),
)
BLOCKS = TextLayout(
    "op_report_blocks",
    "A row of a report of metrics. A 310P's names no block.",
    (column("block_id", "integer"), column("sub_block", "text", "sub_block_id")),
)
CELLS = Table(
    "op_report_cells",
    "A number in a report of metrics.",
    (
        *(CAPTURE_ID, FILE_ID),
        Field("row_index", "i8", 0, "Its row in `op_report_blocks`."),
        Field("name", "S1", 0, "Its column, in the vendor's spelling."),
        Field("value", "f8", 0, "In the column's unit."),
    ),
)
FILES = Table(
    "op_report_files",
    "A report of one launch.",
    (
        *(CAPTURE_ID, FILE_ID),
        Field("folder_number", "i4", 0, "Numbers the launches' folders, in the order of names."),
        Field("path", "S1", 0, "The launch's folder within the capture."),
        Field("report", "S1", 0, "Such as `PipeUtilization`."),
        Field("headers", "S1", 0, "The columns that were read, with spaces between."),
    ),
)
CHART_CHIPS = file_table(
    "op_report_chart_chips", "The chip that visualize_data.bin names.", ("soc", "S1", "Its name.")
)
CHART_CELLS = file_table(
    "op_report_chart_cells",
    "A number in a table or a chart of visualize_data.bin.",
    ("block_id", "i8", "The block."),
    ("core_name", "S1", "The core, if the table or the cell names one."),
    ("table_name", "S1", "The table, without that name; or the kind of chart."),
    ("row_name", "S1", "Its row."),
    ("column_name", "S1", "Its column."),
    ("value", "f8", "In the column's unit."),
)

TABLES = (LAUNCHES.raw_table, BLOCKS.raw_table, CELLS, FILES, CHART_CHIPS, CHART_CELLS)
