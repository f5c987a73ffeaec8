-- The counters of each kind of task, added up and then read as the pipes' cycles.
-- Into: core.pipe_loads.
-- Needs: sources.msprof.counters.core_counters.
{% import 'sources/msprof/macros/counters.sql' as counters %}
WITH
  counted AS (
    SELECT
      capture_id, device_id, task_kind_id, side,
      {% for n in counters.SLOTS %}
      sum(counter_{{ n }})::DOUBLE AS counter_{{ n }},
      {% endfor %}
      sum(cycles)::DOUBLE AS cycles
    FROM {{ ref('sources.msprof.counters.core_counters') }} AS counted
    JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
    WHERE cycles BETWEEN 1 AND {{ counters.most_cycles('task.duration_ns') }}
      AND has_overflowed IS NOT TRUE
    GROUP BY ALL
  )

SELECT
  capture_id, device_id, task_kind_id, side AS core, pipe, cycles,
  {{ counters.weighted('plan', 'counted') }} AS busy_cycles
FROM counted
JOIN {{ ref('sources.msprof.counters.metric_plans') }} AS plan USING (capture_id, device_id, side)
WHERE is_available AND pipe IS NOT NULL
