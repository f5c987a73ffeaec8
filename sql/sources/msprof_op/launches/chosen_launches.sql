-- The launches that the filters of `load` leave, in the order in which each device ran them.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
-- Storage: temporary.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  times AS (
    SELECT
      {{ blocks.LAUNCH }},
      arg_max(tick, stream_offset) FILTER (is_kernel AND is_start) AS task_start_tick,
      arg_max(tick, stream_offset) FILTER (is_kernel AND NOT is_start) AS task_end_tick,
      arg_max(tick, stream_offset) FILTER (task_type = 1 AND is_start) AS aicpu_start_tick
    FROM {{ ref('sources.msprof_op.records.launch_logs') }}
    GROUP BY ALL
  ),

  chip_counters AS (
    SELECT
      {{ blocks.LAUNCH }},
      arg_min({{ blocks.counter_list('record', 8) | indent(4) }}, stream_offset) AS l2_counters
    FROM {{ ref('raw.launch_l2_counters') }} AS record
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    GROUP BY ALL
    HAVING count(*) = 1
  ),

  filled_files AS (
    SELECT
      {{ blocks.LAUNCH }},
      bool_or(link.name = 'MemoryChart.bin') AS has_memory_chart,
      bool_or(link.name = 'aicpu.bin') AS has_aicpu_records
    FROM {{ ref('raw.launch_files') }} AS link
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    WHERE file.size_bytes > 0
    GROUP BY ALL
  ),

  ordered AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY capture_id, device_id ORDER BY task_start_tick, launch_number)
        AS position,
      row_number() OVER (
        PARTITION BY capture_id, device_id, name ORDER BY task_start_tick, launch_number
      ) - 1 AS execution_index,
      min(task_start_tick) OVER (PARTITION BY capture_id, device_id) AS device_start_tick
    FROM {{ ref('sources.msprof_op.launches.launch_facts') }} AS facts
    LEFT JOIN times USING ({{ blocks.LAUNCH }})
  ),

  -- As the vendor's do, the filters skip, then match the start of the name, then count.
  matching AS (
    SELECT ordered.*
    FROM ordered
    JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
    WHERE position > coalesce(options.launch_skip_before_match, 0)
      AND {{ launches.is_wanted('name', 'options.kernel_name') }}
    QUALIFY options.launch_count IS NULL
      OR row_number() OVER (PARTITION BY capture_id, device_id ORDER BY position)
        <= options.launch_count
  )

SELECT
  matching.* EXCLUDE (position),
  plans.cycles_pass,
  plans.counts_all_misses,
  chip_counters.l2_counters,
  coalesce(has_memory_chart, false) AS has_memory_chart,
  coalesce(has_aicpu_records, false) AS has_aicpu_records
FROM matching
LEFT JOIN {{ ref('data.plans') }} AS plans ON plans.plan = matching.full_plan
LEFT JOIN chip_counters USING ({{ blocks.LAUNCH }})
LEFT JOIN filled_files USING ({{ blocks.LAUNCH }})
