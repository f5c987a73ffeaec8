-- CANN's calls.
-- Into: core.calls.
-- Needs: sources.parsed.merging.calls.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
SELECT api_call.capture_id, row_index AS call_index, call_kind_id, thread_id, start_ns, duration_ns
FROM {{ ref('sources.parsed.merging.calls') }} AS api_call
JOIN {{ ref('sources.parsed.merging.call_kinds') }} AS kind
  ON {{ rows.same_facts('api_call', 'kind', facts.CALL) }}
