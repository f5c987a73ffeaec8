-- Where task ids began again, as the host saw it.
-- Grain: one row per batch of a stream after its first.
-- Key: capture_id, device_id, stream_id, batch_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
WITH
  flips AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.host.tracks') }} WHERE is_flip
  ),

  tasks AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.host.tracks') }} WHERE NOT is_flip
  ),

  {{ ids.batch_starts('flips', 'tasks') }}
