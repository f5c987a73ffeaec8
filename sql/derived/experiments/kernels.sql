-- The kernels that an experiment repeats, without those that only set it up or check its result,
-- and what one iteration is.
-- Grain: one row per experiment and kernel, with its inputs.
-- Key: capture_id, kernel_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  totals AS (
    SELECT
      capture_id, kernel_id,
      count(*) AS call_count,
      min(step_index) AS first_step,
      max(step_index) AS last_step,
      sum(duration_ns)::BIGINT AS total_ns,
      min(place) AS first_place,
      max(place) AS last_place,
      (list(launch_number ORDER BY duration_ns, launch_number) FILTER (launch_number IS NOT NULL))[
        (count(duration_ns) + 1) // 2
      ] AS median_launch_number
    FROM {{ ref('derived.experiments.calls') }}
    GROUP BY capture_id, kernel_id
  ),

  stepping AS (
    SELECT capture_id, bool_and(source = 'period') AS is_period
    FROM {{ ref('derived.steps.steps') }}
    WHERE kernel_count > 0
    GROUP BY capture_id
    HAVING count(*) >= {{ threshold('experiments', 'min_steps') }}
  ),

  beside_commonest AS (
    SELECT
      *,
      max({
        'call_count': call_count, 'total_ns': total_ns, 'first_place': first_place,
        'last_place': last_place
      }) OVER same_capture AS commonest,
      count(*) FILTER (call_count > 1) OVER same_capture
        > {{ threshold('experiments', 'few_kernels') }} AS is_model,
      last_step > min(first_step) OVER same_capture AS outlasts_first_step
    FROM totals
    LEFT JOIN stepping USING (capture_id)
    WINDOW same_capture AS (PARTITION BY capture_id)
  ),

  repeated AS MATERIALIZED (
    SELECT *, min(call_count) OVER (PARTITION BY capture_id) AS iteration_count
    FROM beside_commonest
    WHERE CASE
      WHEN is_period IS NOT NULL THEN outlasts_first_step
      WHEN is_model THEN true
      -- It recurs throughout the loop, however seldom.
      WHEN call_count > 2 AND 2 * (last_place - first_place)
        >= commonest.last_place - commonest.first_place THEN true
      -- The commonest may itself have been the set-up.
      WHEN first_place > commonest.last_place AND total_ns >= commonest.total_ns THEN true
      WHEN call_count <= commonest.call_count * {{ threshold('experiments', 'rare_ratio') }}
        THEN false
      WHEN call_count <= {{ threshold('experiments', 'set_up_calls') }}
        AND 2 * call_count < commonest.call_count AND last_place < commonest.first_place THEN false
      -- In a short capture, it takes more to be called set-up.
      ELSE 2 * call_count > commonest.call_count
        OR coalesce(total_ns >= commonest.total_ns, true)
        OR first_place BETWEEN commonest.first_place AND commonest.last_place
    END
  ),

  -- A turn is a kernel's calls with no other's between them.
  turns AS (
    SELECT capture_id, kernel_id, count(*) FILTER (begins_turn) AS turn_count
    FROM (
      SELECT
        capture_id, kernel_id,
        kernel_id <> lag(kernel_id, 1, -1) OVER (
          PARTITION BY capture_id ORDER BY place, task_index
        ) AS begins_turn
      FROM {{ ref('derived.experiments.calls') }} AS called
      JOIN repeated USING (capture_id, kernel_id)
      WHERE is_period IS NULL AND NOT is_model
    )
    GROUP BY capture_id, kernel_id
  ),

  shared_out AS (
    SELECT
      *,
      round(call_count / iteration_count)::BIGINT AS calls_per_iteration,
      abs(call_count - calls_per_iteration * iteration_count)
        <= greatest(call_count * {{ threshold('experiments', 'stray_ratio') }}, 1)
        -- Loops that follow each other can have equally many calls too.
        AND turn_count >= iteration_count * (1 - {{ threshold('experiments', 'stray_ratio') }})
        AS is_regular
    FROM repeated
    LEFT JOIN turns USING (capture_id, kernel_id)
  )

SELECT
  capture_id, kernel_id, total_ns, first_place, last_place, median_launch_number, iteration_count,
  call_count, calls_per_iteration,
  is_period IS NOT NULL AS has_steps,
  CASE
    WHEN NOT is_period THEN 'step'
    WHEN is_period THEN 'iteration'
    WHEN count(*) OVER same_capture = 1 THEN 'launch'
    -- With a kernel that ran once beside one that ran often, no loop can be seen.
    WHEN is_model OR NOT bool_and(is_regular) OVER same_capture
      OR (iteration_count = 1 AND commonest.call_count > 1) THEN 'capture'
    ELSE 'iteration'
  END AS per
FROM shared_out
WINDOW same_capture AS (PARTITION BY capture_id)
