-- Blocks of device memory. An allocation takes the next records of its address until a kind
-- repeats: the release by Python, and the moment when no stream uses it any more, in either order.
-- Grain: one row per allocation.
-- Key: capture_id, event_index.
-- Storage: stored.
{% import 'macros/torch.sql' as torch %}
{% set TOTALS = ['allocated_bytes', 'reserved_bytes', 'active_bytes'] %}
WITH
  events AS NOT MATERIALIZED (
    FROM {{ ref('sources.torch_npu.memory.allocator_events') }} WHERE is_internal
  ),

  followed AS (
    SELECT
      capture_id,
      event_index,
      {% for name, distance in (('next', 1), ('last', 2)) %}
      lead(kind, {{ distance }}) OVER same_address AS {{ name }}_kind,
      lead(event_index, {{ distance }}) OVER same_address AS {{ name }}_index,
      {% endfor %}
    FROM events
    WINDOW same_address AS (
      PARTITION BY capture_id, device_index, address ORDER BY at_ns, event_index
    )
    QUALIFY kind = {{ torch.ALLOCATE }}
  ),

  paired AS (
    SELECT
      capture_id,
      event_index,
      {% for name, kind in (('free', torch.FREE), ('reusable', torch.REUSABLE)) %}
      CASE
        WHEN next_kind = {{ kind }} THEN next_index
        WHEN next_kind <> {{ torch.ALLOCATE }} AND last_kind = {{ kind }} THEN last_index
      END AS {{ name }}_index,
      {% endfor %}
    FROM followed
  ),

  owners AS (
    SELECT
      capture_id, id AS event_index, parent_index AS range_index,
      coalesce(user_id, operator_id) AS operator_id
    FROM {{ ref('derived.framework.enclosing_ranges') }}
    WHERE kind = {{ torch.SWEPT.block }}
  )

SELECT
  block.* EXCLUDE (device_index, kind, is_internal),
  owners.range_index,
  owners.operator_id,
  -- When Python released it.
  free.at_ns AS free_ns,
  -- When it could be handed out again.
  reusable.at_ns AS reusable_ns,
  {% for total in TOTALS %}
  coalesce(free.{{ total }}, reusable.{{ total }}) AS release_{{ total }},
  {% endfor %}
FROM events AS block
JOIN paired USING (capture_id, event_index)
LEFT JOIN owners USING (capture_id, event_index)
{% for name in ('free', 'reusable') %}
LEFT JOIN (FROM events WHERE kind = {{ torch[name | upper] }}) AS {{ name }}
  ON paired.capture_id = {{ name }}.capture_id AND paired.{{ name }}_index = {{ name }}.event_index
{% endfor %}
