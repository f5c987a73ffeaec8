-- Each block's metrics, from whichever files its launch has.
-- Grain: one row per block, core and metric that has a number.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, metric.
-- Storage: temporary.
-- Needs: raw.op_report_cells or raw.op_report_chart_cells.
FROM {{ ref('sources.op_reports.csv_measures') }}
UNION ALL BY NAME
FROM {{ ref('sources.op_reports.chart_measures') }}
