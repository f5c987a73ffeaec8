-- Where task ids began again, as the host saw it.
-- Grain: one row per batch of a stream after its first.
-- Key: capture_id, device_id, stream_id, batch_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set flips %}(FROM {{ ref('sources.msprof.host.tracks') }} WHERE is_flip){% endset %}
{% set tasks %}(FROM {{ ref('sources.msprof.host.tracks') }} WHERE NOT is_flip){% endset %}
{{ ids.batch_starts(flips, tasks) }}
