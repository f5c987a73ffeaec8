-- Where task ids began again, as each device saw it.
-- Grain: one row per batch of a stream after its first.
-- Key: capture_id, device_id, stream_id, batch_id.
-- Storage: temporary.
-- Needs: raw.ts_flip.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set starts %}(FROM {{ ref('sources.msprof.device.task_edges') }} WHERE NOT is_end){% endset %}
{{ ids.batch_starts(ref('raw.ts_flip'), starts) }}
