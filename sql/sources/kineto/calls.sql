-- The calls. They are worked out at each query, since the raw rows are all but the same.
-- Into: core.calls.
-- Storage: view.
{% import 'macros/rows.sql' as rows %}
SELECT
  api_call.capture_id, row_index AS call_index, call_kind_id, thread_id, start_ns, duration_ns,
  false AS is_before_capture
FROM {{ ref('sources.kineto.call_events') }} AS api_call
JOIN {{ ref('core.call_kinds') }} AS kind ON {{ rows.same_facts('api_call', 'kind', ['name']) }}
