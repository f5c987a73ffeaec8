-- The AI CPU's step points and readings of queues whose times cannot be true.
-- Grain: one row per device that has any.
-- Key: capture_id, device_id.
-- Needs: raw.aicpu_pipeline or raw.aicpu_step_point or raw.aicpu_queue_wait.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  spans AS (
    {% for name in ('pipeline', 'step_point', 'queue_wait') %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT capture_id, device_id, stream_offset AS record, tick, tick AS until_tick
    FROM {{ ref('raw.aicpu_' ~ name) }}
    {% endfor %}
  )

{{ ticks.garbled('spans') }}
