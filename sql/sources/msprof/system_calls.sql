-- The calls that perf and ltrace saw. ltrace reads the wall clock, and perf the monotonic clock as
-- NTP adjusts it. Only the threads' samples say how far that is from the profiler's. Without them,
-- or if they put the calls outside the capture, the first call is taken to be at its start. If the
-- oldest calls are lost, the last is taken to be at its end.
-- Into: core.system_calls.
-- Needs: sources.msprof.samples.lines(kind=call).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set SLACK_NS = 10 * 10 ** 9 %}
{% macro ns(text, unit_ns) -%}
TRY_CAST(TRY_CAST({{ text }} AS DECIMAL(28, 9)) * {{ unit_ns }} AS BIGINT)
{%- endmacro %}
WITH
  perf_calls AS MATERIALIZED (
    SELECT
      capture_id, file_id, line_number, first_ns, cells[4] AS name, cells[3] AS thread,
      {{ ns('cells[1]', 10 ** 6) }} AS own_ns,
      {{ ns('cells[2]', 10 ** 6) }} AS duration_ns
    FROM {{ ref('sources.msprof.samples.lines') }}
    WHERE stream = 'host_syscall'
  ),

  -- An uptime is rounded down to 10 ms, so the least difference is the nearest.
  boots AS (
    SELECT
      capture_id,
      min(at_ns::HUGEINT - {{ ns('cells[1]', 10 ** 9) }}) AS boot_ns,
      max(at_ns) AS last_ns
    FROM {{ ref('sources.msprof.samples.lines') }}
    WHERE kind = 'uptime'
    GROUP BY ALL
  ),

  lost_beginnings AS (
    SELECT capture_id, bool_and(NOT ends_with(path, 'slice_0')) AS is_beginning_lost
    FROM {{ ref('raw.files') }}
    WHERE path LIKE '%/host_syscall.data%'
    GROUP BY ALL
  ),

  hosts AS MATERIALIZED (
    SELECT capture_id, pid, end_ns FROM {{ ref('sources.msprof.metadata.hosts') }}
  ),

  perf_clocks AS (
    SELECT
      capture_id,
      CASE
        WHEN min(own_ns) + boot_ns
          BETWEEN first_ns - {{ SLACK_NS }} AND greatest(last_ns, end_ns) + {{ SLACK_NS }}
          THEN boot_ns
        WHEN is_beginning_lost THEN end_ns - max(own_ns::HUGEINT + duration_ns)
        ELSE first_ns - min(own_ns)
      END AS origin_ns
    FROM perf_calls
    JOIN hosts USING (capture_id)
    JOIN lost_beginnings USING (capture_id)
    LEFT JOIN boots USING (capture_id)
    GROUP BY capture_id, first_ns, last_ns, end_ns, boot_ns, is_beginning_lost
  ),

  -- A call that another thread's interrupted is printed at its end.
  calls AS (
    SELECT
      capture_id, file_id, line_number, first_ns, name, thread, duration_ns,
      own_ns + origin_ns AS start_ns
    FROM perf_calls
    JOIN perf_clocks USING (capture_id)
    UNION ALL
    SELECT
      capture_id, file_id, line_number, first_ns, cells[3], cells[1],
      {{ ns('cells[5]', 10 ** 9) }} AS duration_ns,
      {{ ns('cells[2]', 10 ** 9) }}
        - CASE cells[4] WHEN '(' THEN 0 ELSE duration_ns END
    FROM {{ ref('sources.msprof.samples.lines') }}
    WHERE stream = 'host_pthreadcall'
  )

SELECT
  capture_id, name, start_ns, duration_ns,
  row_number() OVER (PARTITION BY capture_id ORDER BY file_id, line_number) AS call_index,
  -- Neither tool names the thread of a program that has only one.
  coalesce(TRY_CAST(thread AS BIGINT), host.pid) AS thread_id
FROM calls
JOIN hosts AS host USING (capture_id)
WHERE start_ns - first_ns BETWEEN 0 AND {{ sampling.MOST_NS }}
  AND duration_ns < {{ sampling.MOST_NS }}
