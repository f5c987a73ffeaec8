-- How quickly each device runs the kernels that other devices of its job run too.
-- Grain: one row per device that ran a kernel.
-- Key: capture_id, device_id.
-- Scope: run.
SELECT
  capture_id,
  device_id,
  sum(op_count)::BIGINT AS kernel_count,
  -- Its time for the shared kernels over a quick device's, or 1 if that is less.
  greatest(
    sum(op_ns) FILTER (is_shared) / nullif(sum(op_count * usual_ns) FILTER (is_shared), 0), 1
  ) AS slowness,
  -- The time of the shared kernels whose shapes are known.
  (sum(op_ns) FILTER (is_shared AND input_shapes IS NOT NULL))::BIGINT AS same_work_ns,
  -- How much of that is beyond the usual. The experts are taken to be slowed as much.
  sum(op_count * (steady_ns - usual_steady_ns)) FILTER (is_shared AND input_shapes IS NOT NULL)
    * (1 + coalesce(sum(op_ns) FILTER (is_expert), 0) / nullif(same_work_ns, 0)) AS slower_ns,
  -- The time of all its kernels but the experts.
  (sum(op_ns) FILTER (NOT is_expert))::BIGINT AS dense_ns
FROM {{ ref('derived.communication.usual_times') }}
GROUP BY capture_id, device_id
