-- Pieces of device memory. An allocation takes the next records of its address until a kind
-- repeats: the release by Python, and the moment when no stream uses it any more, in either order.
-- Grain: one row per allocation.
-- Key: capture_id, event_index.
-- Storage: stored.
-- Needs: raw.torch_memory.
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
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

  allocated AS (
    SELECT capture_id, event_index, thread_id, at_ns FROM events WHERE kind = {{ torch.ALLOCATE }}
  ),

  -- A kernel's workspace is allocated by the queue's thread.
  requests AS (
    {{ torch.requested('allocated') }}
  )

SELECT
  block.* EXCLUDE (device_index, kind, is_internal),
  requests.thread_id AS request_thread_id,
  requests.requested_ns,
  -- When Python released it.
  free.at_ns AS free_ns,
  -- When it could be handed out again.
  reusable.at_ns AS reusable_ns,
  {% for total in TOTALS %}
  coalesce(free.{{ total }}, reusable.{{ total }}) AS release_{{ total }},
  {% endfor %}
FROM events AS block
JOIN paired USING (capture_id, event_index)
JOIN requests USING (capture_id, event_index)
{% for name in ('free', 'reusable') %}
LEFT JOIN (FROM events WHERE kind = {{ torch[name | upper] }}) AS {{ name }}
  ON paired.capture_id = {{ name }}.capture_id AND paired.{{ name }}_index = {{ name }}.event_index
{% endfor %}
