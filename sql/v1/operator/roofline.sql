-- How near each launch came to the limits of computing and of each memory path, and so what bounds
-- it. A5 has none, since the vendor's parser deletes the record of its operations.
-- Grain: one row per launch and memory path that it used.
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
  -- Whose operations are counted: `cube`, `vector` or `both`.
  point.unit,
  -- The vendor's chart: `GM/L2`, `Memory Unit`, `Memory Transfer` or `Pipeline`.
  point.chart,
  -- The memory path, such as `GM Read + Write` or `MTE2`.
  point.path,
  -- What all blocks moved along it.
  TRY_CAST(point.moved_bytes AS BIGINT) AS moved_bytes,
  -- The operations of all blocks.
  TRY_CAST(point.op_count AS BIGINT) AS op_count,
  -- The arithmetic intensity, which is the chart's x.
  point.ops_per_byte,
  -- The rate achieved, in 10^12 operations a second, which is the chart's y.
  point.tops,
  -- The highest rate of these instructions on all cores, at the rated frequency.
  point.peak_tops,
  -- The path's highest bandwidth on all cores.
  point.peak_tib_per_s,
  -- Which limit is the lower at this intensity: `compute` or `memory`.
  point.roof,
  -- That limit. As in the vendor's charts, a TiB counts as 10^12 bytes.
  point.roof_tops,
  -- The share of the limit that was achieved; NULL above it, which shows the limit to be wrong.
  point.roof_ratio,
  -- The pipe that was busy for the largest share of its cores' cycles, as in `stalls`.
  pipes.busiest_pipe,
  -- That share.
  pipes.busiest_pipe_ratio,
  -- What bounds the launch, in the vendor's words: `compute bound` or `memory bound` if a path is
  -- above 0.8 of its roof. Else `latency bound:memory caused` or `latency bound:compute caused` if
  -- a pipe bounds it, as the rule `bounding_pipe` judges, or `latency bound:pipeline caused`. NULL
  -- without the counters.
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
