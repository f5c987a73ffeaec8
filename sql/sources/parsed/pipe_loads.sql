-- The pipes' shares of each kind of task, weighted by its cycles.
-- Into: core.pipe_loads.
-- Needs: sources.parsed.counters.busy_cores.
{% import 'macros/pipes.sql' as pipes %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, task_kind_id, core, metric,
      sum(value * cycles) AS busy_cycles, sum(cycles) AS cycles
    FROM (
      FROM {{ ref('sources.parsed.counters.readings') }} WHERE unit = 'ratio' AND isfinite(value)
    ) AS reading
    JOIN {{ ref('sources.parsed.counters.busy_cores') }} AS busy
      USING (capture_id, task_index, core)
    GROUP BY ALL
  )

SELECT * EXCLUDE (metric), {{ pipes.of_metric('metric') }} AS pipe
FROM totals
WHERE pipe IS NOT NULL
