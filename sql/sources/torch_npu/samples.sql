-- The totals of PyTorch's allocators after each event. There can be millions, so none is stored. A
-- SELECT to a series lets a query of other series leave these out.
-- Into: core.samples.
-- Storage: view.
-- Needs: raw.torch_memory.
{% for total in ('allocated', 'reserved') %}
{{ 'UNION ALL\n' if not loop.first -}}
SELECT
  capture_id, device_id, 'torch_{{ total }}_memory' AS series, allocator AS component, at_ns,
  NULL AS interval_ns, event_index AS position, {{ total }}_bytes AS value
FROM {{ ref('sources.torch_npu.memory.allocator_events') }}
{% endfor %}
