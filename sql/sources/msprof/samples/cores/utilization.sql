-- How much of the time each core ran tasks, and how much of that each of its pipes worked.
-- Into: core.samples.
-- Needs: sources.msprof.samples.cores.counts.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set KIND = "CASE WHEN is_vector THEN 'vector_core_' ELSE 'ai_core_' END" %}
WITH
  cores AS NOT MATERIALIZED (
    SELECT *, cycles * 1000 / (rated_mhz * interval_ns) AS utilization
    FROM {{ ref('sources.msprof.samples.cores.counts') }}
  ),

  instants AS (
    SELECT
      capture_id, device_id, first_ns, at_ns,
      min(interval_ns) AS interval_ns,
      sum(cycles) * 1000 / (min(rated_mhz) * sum(cores.interval_ns)) AS utilization
    FROM cores
    WHERE NOT is_vector AND cores.interval_ns IS NOT NULL
    GROUP BY capture_id, device_id, first_ns, at_ns
  ),

  pipes AS (
    SELECT cores.*, pipe, {{ counters.weighted('plan', 'cores') }} / cycles AS busy_ratio
    FROM cores
    JOIN (
      SELECT *, side = 'vector' AS is_vector
      FROM {{ ref('sources.msprof.samples.cores.plans') }}
      WHERE is_available AND formula = 'ratio' AND pipe IS NOT NULL
    ) AS plan USING (capture_id, device_id, is_vector)
  )

{{ sampling.samples('cores', {
  'utilization': 'utilization', 'cycles': 'cycles', 'rated_frequency': 'rated_mhz',
}, 'core_id', KIND) }}
UNION ALL
{{ sampling.samples('instants', {'mean_core_utilization': 'utilization'}) }}
UNION ALL
{{ sampling.samples('pipes', {'pipe_ratio': 'busy_ratio'}, "core_id || ' ' || pipe", KIND) }}
