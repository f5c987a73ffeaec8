-- The AI CPU's own timings. A task that ran in several parts spans them all.
-- Into: core.aicpu_timings.
-- Needs: raw.aicpu_timing.
SELECT
  capture_id,
  task_index,
  device_id,
  op_name,
  count(*) AS part_count,
  min(start_ns) AS start_ns,
  max(end_ns) - min(start_ns) AS duration_ns,
  {% for part in ('compute', 'copy', 'dispatch') %}
  CASE
    WHEN count({{ part }}_ns) = count(*) THEN TRY_CAST(sum({{ part }}_ns) AS BIGINT)
  END AS {{ part }}_ns,
  {% endfor %}
  CASE
    WHEN max(after_run_ns) >= min(submit_ns) THEN max(after_run_ns) - min(submit_ns)
  END AS total_ns
FROM {{ ref('sources.msprof.aicpu.aicpu_runs') }}
WHERE task_index IS NOT NULL
GROUP BY capture_id, task_index, device_id, op_name
