-- The spans that can overlap others of their lane. Each has its name as JSON too, which is rendered
-- once for all the spans that share it.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% set COLUMNS = 'capture_id, span_id, pid, tid, name, name_json, start_ns, duration_ns, args' %}
{% for family in (
  'calls', 'tasks', 'collectives', 'collective_tasks', 'markers', 'steps', 'turn_phases',
  'ccu_instructions', 'system_calls',
) %}
SELECT {{ COLUMNS }}, NULL::VARCHAR AS category, false AS is_framework
FROM {{ ref('derived.trace.spans.' ~ family) }}
UNION ALL
{% endfor %}
SELECT {{ COLUMNS }}, category, true
FROM {{ ref('derived.trace.spans.framework') }}
