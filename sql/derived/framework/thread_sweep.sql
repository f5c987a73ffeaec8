-- Each thread's ranges, module calls, launches and allocations in time order, with running totals.
-- Of ranges that begin together the longer comes first, or else the one that was written later.
-- Grain: one row per instant, and two per span.
-- Key: none.
-- Storage: temporary.
{% import 'macros/sweep.sql' as sweep %}
WITH
  spans AS NOT MATERIALIZED (
    SELECT
      capture_id, thread_id, {{ sweep.RANGE }} AS kind, range_index AS id, start_ns,
      -- An asynchronous range stays open while its thread goes on, so it surrounds nothing.
      CASE WHEN is_async THEN start_ns ELSE end_ns END AS end_ns
    FROM {{ ref('core.ranges') }}
    UNION ALL
    SELECT capture_id, thread_id, {{ sweep.MODULE }}, call_index, start_ns, end_ns
    FROM {{ ref('derived.framework.module_calls') }}
  ),

  edges AS (
    SELECT
      capture_id, thread_id, kind, id, start_ns AS at_ns, end_ns - start_ns AS length_ns,
      false AS is_end, false AS is_kernel, 0::BIGINT AS device_ns
    FROM spans
    UNION ALL
    SELECT capture_id, thread_id, kind, id, end_ns, {{ 2 ** 63 - 1 }}, true, false, 0
    FROM spans
    WHERE end_ns > start_ns
    UNION ALL
    SELECT
      capture_id, thread_id, {{ sweep.TASK }}, task_index, requested_ns, -1, false, is_kernel,
      device_ns
    FROM {{ ref('derived.framework.task_times') }}
    UNION ALL
    SELECT
      capture_id, request_thread_id, {{ sweep.ALLOCATION }}, allocation_index, requested_ns, -1,
      false, false, 0
    FROM {{ ref('core.allocations') }}
    WHERE requested_ns IS NOT NULL
  )

SELECT
  capture_id,
  kind::TINYINT AS kind,
  id,
  is_end,
  -- Counts the rows that are no ends.
  count(nullif(is_end, true)) OVER so_far AS position,
  count(nullif(is_kernel, false)) OVER so_far AS kernel_count,
  (sum(device_ns) OVER so_far)::BIGINT AS device_ns
FROM edges
WINDOW so_far AS (
  PARTITION BY capture_id
  ORDER BY thread_id::INTEGER, at_ns, length_ns DESC, kind::TINYINT, id DESC
  ROWS UNBOUNDED PRECEDING
)
