-- Each device's time for an op with given shapes, beside that of a quick device of its job. Experts
-- are not compared, since their shapes need not show their tokens. Kernels that communicate are
-- left out.
-- Grain: one row per device, op and shapes.
-- Key: capture_id, device_id, op, input_shapes, is_expert.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% set QUICK = threshold('slow_rank', 'quick_ratio') %}
WITH
  ops AS (
    SELECT
      capture_id, device_id, op, input_shapes, is_expert,
      list(DISTINCT task_kind_id ORDER BY task_kind_id) AS task_kind_ids,
      sum(execution_count)::BIGINT AS op_count,
      sum(total_ns)::BIGINT AS op_ns,
      op_ns / op_count AS mean_ns,
      -- Without the longest, which may be a warm-up.
      coalesce((op_ns - max(max_ns)) / nullif(op_count - 1, 0), mean_ns) AS steady_ns
    FROM {{ ref('derived.totals.kernels') }}
    WHERE computes AND fused_kind IS NULL AND task_kind_id IS NOT NULL
    GROUP BY capture_id, device_id, op, input_shapes, is_expert
  )

SELECT
  ops.*,
  -- Whether another worker runs it too.
  min(process_id + device_id) OVER alike < max(process_id + device_id) OVER alike
    AND NOT is_expert AS is_shared,
  quantile_disc(mean_ns, {{ QUICK }}) OVER alike AS usual_ns,
  quantile_disc(steady_ns, {{ QUICK }}) OVER alike AS usual_steady_ns
FROM ops
JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
WINDOW alike AS (PARTITION BY run, job_number, op, input_shapes)
