-- The spans that can overlap others of their lane.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% for family in ('call', 'task', 'collective', 'collective_task', 'marker', 'step') %}
{{ 'UNION ALL\n' if not loop.first -}}
FROM {{ ref('derived.trace.' ~ family ~ '_spans') }}
{% endfor %}
