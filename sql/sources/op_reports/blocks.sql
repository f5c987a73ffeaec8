-- Each block's own totals.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
-- Storage: temporary.
-- Needs: sources.op_reports.measures.
SELECT
  capture_id, launch_number, block_id, core, sub_block_id, is_chosen,
  min(value) FILTER (metric = 'total_cycles') AS cycles,
  min(value) FILTER (metric = 'time') AS time_ns,
  -- What its ratios are over: for a mix kernel the whole launch, unless only a part was counted.
  coalesce(
    min(value) FILTER (metric = 'scalar_time')
    / nullif(min(value) FILTER (metric = 'scalar_ratio'), 0),
    CASE WHEN any_value(kernel_type) = 'mix' THEN any_value(duration_us) * 1000 ELSE time_ns END
  ) AS span_ns,
  round(min(value) FILTER (metric IN ('cube_time', 'vec_time')) * cycles / nullif(time_ns, 0))
    AS arithmetic_cycles,
  min(value) FILTER (metric = 'total_hit_rate') AS l2_hit_ratio,
  min(value) FILTER (metric = 'read_main_memory_datas')
  + min(value) FILTER (metric = 'write_main_memory_datas') AS moved_bytes
FROM {{ ref('sources.op_reports.measures') }} AS measure
JOIN {{ ref('sources.op_reports.launch_settings') }} AS launch USING (capture_id, launch_number)
GROUP BY capture_id, launch_number, block_id, core, sub_block_id, is_chosen
