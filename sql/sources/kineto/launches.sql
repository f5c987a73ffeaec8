-- The calls that can have launched a task. Where the runtime's call holds the driver's, it is the
-- outer one. An id that several threads have, as in traces that were merged, tells nothing.
-- Grain: one row per correlation id.
-- Key: capture_id, correlation_id.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
WITH
  kinds AS (
    SELECT
      capture_id, name,
      contains(name, 'GraphLaunch') AS is_graph,
      contains(name, 'Launch') AND contains(name, 'Kernel') AS is_kernel
    FROM {{ ref('core.call_kinds') }}
  ),

  calls AS (
    SELECT api_call.*, is_graph, is_kernel
    FROM {{ ref('sources.kineto.call_events') }} AS api_call
    JOIN kinds ON {{ rows.same_facts('api_call', 'kinds', ['name']) }}
    WHERE correlation_id > 0
  )

SELECT
  capture_id,
  correlation_id,
  arg_max(row_index, duration_ns::HUGEINT * {{ 2 ** 40 }} + row_index) AS call_index,
  min(thread_id) AS thread_id,
  min(start_ns) AS called_ns,
  max(start_ns + duration_ns) AS returned_ns,
  max(external_id) AS external_id,
  bool_or(is_graph) AS is_graph,
  bool_or(is_kernel) AS is_kernel
FROM calls
GROUP BY capture_id, correlation_id
HAVING min(calls.thread_id) = max(calls.thread_id) AND coalesce(min(pid) = max(pid), true)
