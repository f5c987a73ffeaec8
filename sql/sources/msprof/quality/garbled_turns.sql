-- Turns of fused ops that have a phase whose times cannot be true.
-- Grain: one row per device that has any.
-- Key: capture_id, device_id.
-- Needs: raw.aicpu_communication_turn or raw.aicpu_compute_turn.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  spans AS (
    {% for row in table('turn_phases') %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT
      capture_id, device_id, stream_offset AS record,
      {{ row.begins }}_tick AS tick, {{ row.ends }}_tick AS until_tick
    FROM {{ ref('raw.aicpu_' ~ row.side ~ '_turn') }}
    {% endfor %}
  )

{{ ticks.garbled('spans') }}
