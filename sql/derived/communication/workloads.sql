-- How much work each device has, and how quickly it does it. Its speed is measured on the kernels
-- that another device of the job runs too, with the same shapes. Experts are left out of that,
-- since their shapes need not show their tokens, and so are kernels that wait for other ranks.
-- Grain: one row per device that ran a kernel.
-- Key: capture_id, device_id.
-- Scope: run.
WITH
  ops AS (
    SELECT
      capture_id, device_id, op, input_shapes, is_expert,
      sum(execution_count)::BIGINT AS op_count,
      sum(total_ns)::BIGINT AS op_ns,
      op_ns / op_count AS mean_ns,
      -- Without the longest, which may be a warm-up.
      coalesce((op_ns - max(max_ns)) / nullif(op_count - 1, 0), mean_ns) AS steady_ns
    FROM {{ ref('derived.totals.kernels') }}
    WHERE computes AND fused_kind IS NULL AND task_kind_id IS NOT NULL
    GROUP BY capture_id, device_id, op, input_shapes, is_expert
  ),

  compared AS (
    SELECT
      ops.*,
      min(process_id + device_id) OVER alike < max(process_id + device_id) OVER alike
        AND NOT is_expert AS is_shared,
      quantile_disc(mean_ns, 0.5) OVER alike AS usual_ns,
      quantile_disc(steady_ns, 0.5) OVER alike AS usual_steady_ns
    FROM ops
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    WINDOW alike AS (PARTITION BY run, job_number, op, input_shapes)
  )

SELECT
  capture_id,
  device_id,
  sum(op_count)::BIGINT AS kernel_count,
  sum(op_ns)::BIGINT AS kernel_ns,
  -- Its time for the shared kernels over the median device's, or 1 if that is less.
  greatest(
    sum(op_ns) FILTER (is_shared) / nullif(sum(op_count * usual_ns) FILTER (is_shared), 0), 1
  ) AS slowness,
  -- What its kernels would take at the usual speed.
  kernel_ns / slowness AS work_ns,
  -- The time of the shared kernels whose shapes are known, and how much of it is beyond the usual.
  (sum(op_ns) FILTER (is_shared AND input_shapes IS NOT NULL))::BIGINT AS same_work_ns,
  sum(op_count * (steady_ns - usual_steady_ns)) FILTER (is_shared AND input_shapes IS NOT NULL)
    AS slower_ns
FROM compared
GROUP BY capture_id, device_id
