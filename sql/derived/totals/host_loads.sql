-- How busy the host's CPUs were while a device waited for launches. Each sample counts by the time
-- that the device waited in it, unless it is mostly of other times. Samples that cover less than
-- half of the waiting say nothing.
-- Grain: one row per device, for its stalls and for its other waits.
-- Key: capture_id, device_id, is_stall.
-- Storage: stored.
-- Needs: core.samples(series=program_*cpu*) or core.samples(series=cpu_idle).
{% set SERIES = [
  'program_thread_cpu', 'program_cpus', 'program_share_of_cpu', 'cpu_idle', 'cpu_io_wait',
] %}
{% set WAITS = 'capture_id, device_id, is_stall' %}
{# Short waits alternate with work, so they fill less of a sample than a stall does. #}
{% set LEAST_STALLED, LEAST_WAITING = 0.5, 0.1 %}
WITH
  -- Another thread may spin without holding anything up.
  launchers AS (
    SELECT DISTINCT capture_id, thread_id::VARCHAR AS component
    FROM (
      SELECT capture_id, thread_id FROM {{ ref('core.tasks') }}
      UNION
      SELECT capture_id, thread_id FROM {{ ref('core.ranges') }}
    )
  ),

  samples AS MATERIALIZED (
    SELECT capture_id, series, component, at_ns - interval_ns AS from_ns, at_ns AS until_ns, value
    FROM {{ ref('core.samples') }} AS sample
    LEFT JOIN launchers USING (capture_id, component)
    WHERE device_id IS NULL AND series IN {{ SERIES }} AND interval_ns > 0
      AND (series <> 'program_thread_cpu' OR launchers.component IS NOT NULL)
  ),

  waits AS MATERIALIZED (
    SELECT
      {{ WAITS }}, start_ns, end_ns,
      sum(duration_ns) OVER (PARTITION BY {{ WAITS }} ORDER BY start_ns) AS total_ns
    FROM {{ ref('derived.timeline.launch_waits') }}
  ),

  totals AS MATERIALIZED (
    SELECT {{ WAITS }}, max(total_ns) AS wait_ns FROM waits GROUP BY ALL
  ),

  edges AS (
    SELECT *, unnest([from_ns, until_ns]) AS edge_ns, unnest([-1, 1]) AS sign
    FROM (SELECT DISTINCT capture_id, series, from_ns, until_ns FROM samples) AS sampled
    JOIN totals USING (capture_id)
  ),

  -- The waiting in an interval is that up to its end, less that up to its start.
  weights AS (
    SELECT
      edge.capture_id, edge.device_id, edge.is_stall, series, from_ns, until_ns, wait_ns,
      sum(sign * coalesce(total_ns - greatest(end_ns - edge_ns, 0), 0)) AS weight_ns
    FROM edges AS edge
    ASOF LEFT JOIN waits AS wait
      ON edge.capture_id = wait.capture_id
      AND edge.device_id = wait.device_id
      AND edge.is_stall = wait.is_stall
      AND edge.edge_ns >= wait.start_ns
    GROUP BY ALL
  ),

  covering AS (
    SELECT *, sum(weight_ns) OVER (PARTITION BY {{ WAITS }}, series) AS covered_ns
    FROM weights
    WHERE weight_ns / (until_ns - from_ns)
      >= CASE WHEN is_stall THEN {{ LEAST_STALLED }} ELSE {{ LEAST_WAITING }} END
    QUALIFY covered_ns >= wait_ns / 2
  ),

  -- Whole numbers add up alike in any order.
  means AS (
    SELECT
      {{ WAITS }}, series, component,
      sum(TRY_CAST(value * weight_ns AS BIGINT)) AS busy_ns,
      min(covered_ns) AS sampled_ns
    FROM samples
    JOIN covering USING (capture_id, series, from_ns, until_ns)
    GROUP BY ALL
  )

{% macro mean(series) -%}
sum(busy_ns) FILTER (series = '{{ series }}') / min(sampled_ns) FILTER (series = '{{ series }}')
{%- endmacro %}
SELECT
  {{ WAITS }},
  -- Of the threads that launch work or run the framework's ops, that with the most CPU time.
  arg_max(component, (busy_ns, component)) FILTER (series = 'program_thread_cpu') AS busiest_thread,
  -- The share of a CPU that it used.
  max(busy_ns / sampled_ns) FILTER (series = 'program_thread_cpu') AS thread_cpus,
  -- The CPUs that all of its threads used.
  coalesce(
    {{ mean('program_cpus') }},
    {{ mean('program_share_of_cpu') }}
  ) AS program_cpus,
  -- The share of the host's CPUs that any program used.
  1 - {{ mean('cpu_idle') }}
    - {{ mean('cpu_io_wait') }}
    AS busy_ratio
FROM means
GROUP BY {{ WAITS }}
