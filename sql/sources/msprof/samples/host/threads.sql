-- The CPU time of the profiled program. It comes in whole ticks, so a thread can seem to use more
-- than one CPU in a short interval. All of a thread's time goes to the CPU that it last ran on.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=host_cpu).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS MATERIALIZED (
    {{ sampling.lines(
      ['host_cpu'], 'thread', ['thread', 'in_user', 'in_system', 'size_bytes', 'cpu'],
      ['thread', 'cpu']
    ) }} AND at_ns IS NOT NULL
  ),

  rounds AS (
    SELECT capture_id, at_ns, nullif({{ sampling.growth('at_ns') }}, 0) AS round_ns
    FROM (SELECT DISTINCT capture_id, device_id, run, at_ns FROM records)
  ),

  intervals AS (
    SELECT
      *,
      {{ sampling.growth('(in_user + in_system)', 'thread') }} AS grown_ticks,
      {{ sampling.interval('thread') }}
    FROM records
  ),

  -- A thread that the sample before lacks is new, unless it has more time than has passed since.
  uses AS MATERIALIZED (
    SELECT
      capture_id, device_id, first_ns, at_ns, thread, cpu, cpu_count,
      1e9 / ticks_per_s AS tick_ns,
      coalesce(interval_ns, round_ns) AS interval_ns,
      CASE
        WHEN intervals.interval_ns IS NOT NULL THEN grown_ticks
        WHEN in_user + in_system <= round_ns / tick_ns + 1 THEN in_user + in_system
      END AS ticks
    FROM intervals
    JOIN rounds USING (capture_id, at_ns)
    JOIN {{ ref('sources.msprof.samples.host.hardware') }} AS hardware USING (capture_id)
    WHERE ticks IS NOT NULL
  ),

  -- Most threads of a program sleep through a capture.
  working_threads AS (
    FROM uses QUALIFY max(ticks) OVER (PARTITION BY capture_id, thread) > 0
  ),

  totals AS MATERIALIZED (
    SELECT
      capture_id, device_id, first_ns, at_ns, cpu_count, cpu,
      min(interval_ns) AS interval_ns,
      sum(ticks) * min(tick_ns) / min(uses.interval_ns) AS cpus
    FROM uses
    GROUP BY capture_id, device_id, first_ns, at_ns, cpu_count, ROLLUP (cpu)
  )

{{ sampling.samples(
  'working_threads', {'program_thread_cpu': 'ticks * tick_ns / interval_ns'}, 'thread'
) }}
UNION ALL
{{ sampling.samples('totals', {
  'program_cpus': 'CASE WHEN cpu IS NULL THEN cpus END',
  'program_cpu_share': 'CASE WHEN cpu IS NULL THEN cpus / cpu_count END',
  'program_share_of_cpu': 'CASE WHEN cpu IS NOT NULL THEN least(cpus, 1) END',
}, 'cpu') }}
