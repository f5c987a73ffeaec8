-- The models' iterations, and the profiler's steps where no range marks them.
-- Into: core.iterations.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  of_models AS (
    {{ parsed.best_of(['trace.iterations', 'tables.iterations']) }}
  ),

  numbered_work AS (
    SELECT capture_id, device_id, step_id, start_ns, duration_ns
    FROM {{ ref('sources.parsed.tables.ops') }} AS op
    ANTI JOIN {{ ref('sources.parsed.merging.foreign_ops') }} AS stranger USING (capture_id)
    UNION ALL
    SELECT capture_id, NULL, step_id, start_ns, end_ns - start_ns
    FROM {{ parsed.rows('sqlite_step_time') }} AS step
    ANTI JOIN {{ ref('sources.parsed.merging.spans') }} AS better USING (capture_id)
    WHERE start_ns BETWEEN 0 AND end_ns
    UNION ALL
    SELECT capture_id, device_id, step_id, start_ns, duration_ns
    FROM {{ ref('sources.parsed.merging.listed_collectives') }} AS op
    LEFT JOIN {{ ref('sources.parsed.merging.mindspore') }} AS mindspore USING (capture_id)
    WHERE NOT is_foreign
    -- Where it has no steps, MindSpore puts every collective in step 0.
    QUALIFY is_mindspore IS NULL OR max(step_id) OVER (PARTITION BY capture_id) > 0
  ),

  of_profiler AS (
    SELECT
      capture_id,
      coalesce(work.device_id, usual_device_id) AS device_id,
      step_id AS iteration_id,
      min(start_ns) AS start_ns,
      max(start_ns + duration_ns) AS end_ns
    FROM numbered_work AS work
    JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
    WHERE step_id IS NOT NULL
    GROUP BY ALL
  ),

  every AS MATERIALIZED (
    SELECT
      of_models.* REPLACE (coalesce(device_id, usual_device_id) AS device_id),
      'step_point' AS source
    FROM of_models
    JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
    UNION ALL BY NAME
    SELECT *, true AS is_marked, 'profiler_step' AS source
    FROM of_profiler
    ANTI JOIN (FROM of_models WHERE is_marked) AS marked USING (capture_id)
  )

SELECT
  every.*,
  row_number() OVER (
    PARTITION BY every.capture_id ORDER BY every.device_id, every.end_ns, model_id, iteration_id
  ) AS iteration_index,
  earlier.end_ns AS previous_end_ns
FROM every
ASOF LEFT JOIN (SELECT DISTINCT capture_id, device_id, end_ns FROM every) AS earlier
  ON every.capture_id = earlier.capture_id
  AND every.device_id = earlier.device_id
  AND every.forward_start_ns >= earlier.end_ns
