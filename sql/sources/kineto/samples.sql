-- The totals of PyTorch's allocator after each event.
-- Into: core.samples.
-- Storage: view.
{% for total in ('allocated', 'reserved') %}
{{ 'UNION ALL\n' if not loop.first -}}
SELECT
  capture_id, device_id, 'torch_{{ total }}_memory' AS series, 'caching' AS component,
  start_ns AS at_ns, NULL AS interval_ns, event_index AS position, {{ total }}_bytes AS value
FROM {{ ref('sources.kineto.memory_events') }}
WHERE {{ total }}_bytes IS NOT NULL
{% endfor %}
