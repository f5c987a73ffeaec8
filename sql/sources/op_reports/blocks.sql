-- Each block's own totals.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
-- Storage: temporary.
-- Needs: raw.op_report_cells.
SELECT
  capture_id, launch_number, block_id, core, sub_block_id, is_chosen,
  min(value) FILTER (metric = 'total_cycles') AS cycles,
  min(value) FILTER (metric = 'time') AS time_ns,
  min(value) FILTER (metric = 'total_hit_rate') AS l2_hit_ratio,
  min(value) FILTER (metric = 'read_main_memory_datas')
  + min(value) FILTER (metric = 'write_main_memory_datas') AS moved_bytes
FROM {{ ref('sources.op_reports.measures') }}
GROUP BY ALL
