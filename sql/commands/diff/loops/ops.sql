-- How each op's calls fit the iterations. Without `--iterations`, an iteration is a call of the op
-- that is called most.
-- Grain: one row per side, device and op.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  ordered AS (
    SELECT
      side, device_key, op, kind, shapes, duration_ns,
      percent_rank() OVER (PARTITION BY side, device_key ORDER BY start_ns) AS progress
    FROM {{ ref('commands.diff.loops.calls') }}
  ),

  counted AS (
    SELECT
      side, device_key, op, kind,
      count(*) AS call_count,
      count(*) - count(duration_ns) AS untimed_count,
      sum(duration_ns) AS total_ns,
      min(shapes) AS min_shapes,
      max(shapes) AS max_shapes,
      -- What comes back in the middle of the capture is a part of the loop, however rare.
      count(*) FILTER (progress BETWEEN 0.25 AND 0.75) > 1 AS is_recurring
    FROM ordered
    GROUP BY side, device_key, op, kind
  ),

  divided AS (
    SELECT
      *,
      {% if iterations %}
      CASE side WHEN 'base' THEN {{ iterations.base }} ELSE {{ iterations.new }} END::BIGINT
        AS iteration_count,
      {% else %}
      max(call_count) OVER (PARTITION BY side, device_key) AS iteration_count,
      {% endif %}
      call_count // iteration_count AS calls_each,
      call_count % iteration_count AS extra_count,
      extra_count <= {{ threshold('loops', 'setup_ratio') }} * iteration_count AS has_few_extra,
      calls_each = 0 AND has_few_extra AND NOT is_recurring
        AND call_count <= {{ threshold('loops', 'setup_count') }} AS is_rare
    FROM counted
  ),

  -- Rare ops are taken from the shortest up, while together they take less time than the loop.
  weighed AS (
    SELECT
      *,
      sum(total_ns) FILTER (is_rare) OVER (PARTITION BY side, device_key ORDER BY total_ns)
        < sum(total_ns) FILTER (NOT is_rare) OVER (PARTITION BY side, device_key) AS is_light
    FROM divided
  )

SELECT
  * EXCLUDE (has_few_extra, is_rare, is_light),
  dense_rank() OVER (ORDER BY side, device_key) AS device_number,
  CASE
    WHEN extra_count = 0 THEN 'whole'
    WHEN calls_each > 0 AND has_few_extra THEN 'extra'
    -- An op that `--ops` names is there to be judged.
    WHEN is_rare AND is_light AND {{ not ops }} THEN 'setup'
    ELSE 'uneven'
  END AS fit
FROM weighed
