-- The roofline analysis of each launch, which shows whether computation or memory is the
-- bottleneck. It compares the launch with the compute limit and with the limit of each memory path.
-- An Ascend 950 (A5) has no rows, because the parser of `msprof op` deletes the record of its
-- operations.
-- Grain: one row per launch and memory path that the launch used.
-- Key: launch_key, unit, chart, path.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% set NEAR_ROOF = 0.8 %}
WITH
  placed AS (
    SELECT
      *,
      op_count / moved_bytes AS ops_per_byte,
      CASE
        WHEN ops_per_byte * peak_tib_per_s > peak_tops THEN 'compute'
        WHEN ops_per_byte * peak_tib_per_s <= peak_tops THEN 'memory'
      END AS roof,
      CASE roof WHEN 'compute' THEN peak_tops WHEN 'memory' THEN ops_per_byte * peak_tib_per_s END
        AS roof_tops,
      CASE WHEN tops <= roof_tops AND tops < peak_tops THEN tops / nullif(roof_tops, 0) END
        AS roof_ratio
    FROM {{ ref('core.roofline_points') }}
  ),

  nearest AS (
    SELECT
      *,
      bool_and(tops IS NOT NULL AND roof_tops IS NOT NULL) OVER same_launch AS is_whole,
      max(roof_ratio) OVER same_launch AS best_ratio,
      arg_max(roof, roof_ratio) OVER same_launch AS best_roof
    FROM placed
    WINDOW same_launch AS (PARTITION BY capture_id, launch_number)
  )

SELECT
  {{ columns.operator_launch('launch') }},
  -- The compute unit whose operations are counted: `cube`, `vector` or `both`.
  point.unit,
  -- The roofline chart of `msprof op` that has this point: `GM/L2`, `Memory Unit`,
  -- `Memory Transfer` or `Pipeline`.
  point.chart,
  -- The memory path, such as `GM Read + Write` or `MTE2`.
  point.path,
  -- The number of bytes that all blocks together moved along the path.
  TRY_CAST(point.moved_bytes AS BIGINT) AS moved_bytes,
  -- The number of arithmetic operations of all blocks together.
  TRY_CAST(point.op_count AS BIGINT) AS op_count,
  -- The arithmetic intensity: `op_count` divided by `moved_bytes`. It is the x axis of the chart.
  point.ops_per_byte,
  -- The achieved compute rate, in TOPS (10^12 operations per second). It is the y axis of the
  -- chart.
  point.tops,
  -- The peak compute rate for the kernel's instructions on all cores at the rated frequency, in
  -- TOPS.
  point.peak_tops,
  -- The peak bandwidth of the path on all cores, in TiB/s.
  point.peak_tib_per_s,
  -- The limit that is lower at this arithmetic intensity: `compute` or `memory`.
  point.roof,
  -- The value of the limit that `roof` names, in TOPS. As in the charts of `msprof op`, a TiB is
  -- treated as 10^12 bytes.
  point.roof_tops,
  -- `tops` as a share of `roof_tops`. NULL if `tops` is above the limit, which means that the limit
  -- is wrong.
  point.roof_ratio,
  -- The pipe that was busy for the largest share of the cycles of its cores. The pipes are named as
  -- in `stalls.pipe`.
  pipes.busiest_pipe,
  -- The share of the cycles in which `busiest_pipe` was busy.
  pipes.busiest_pipe_ratio,
  -- The bottleneck of the launch, in the terms of `msprof op`. It is `compute bound` or
  -- `memory bound` if the `roof_ratio` of a path is above 0.8. Otherwise, it is
  -- `latency bound:memory caused` or `latency bound:compute caused` if a pipe is the bottleneck
  -- according to the rule `bounding_pipe`, and `latency bound:pipeline caused` if no pipe is. NULL
  -- if the required counters were not collected.
  CASE
    WHEN best_ratio > {{ NEAR_ROOF }} THEN best_roof || ' bound'
    WHEN NOT is_whole OR bound_by IS NULL THEN NULL
    WHEN bound_by = 'none' THEN 'latency bound:pipeline caused'
    WHEN bound_by = 'memory' THEN 'latency bound:memory caused'
    ELSE 'latency bound:compute caused'
  END AS bound
FROM nearest AS point
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
LEFT JOIN {{ ref('derived.launches.bounds') }} AS pipes USING (capture_id, launch_number)
