-- What the host has.
-- Grain: one row per host folder.
-- Key: capture_id.
{% macro number(key) -%}
nullif(TRY_CAST(info ->> '$.{{ key }}' AS DOUBLE), 0)
{%- endmacro %}
SELECT
  capture_id,
  {{ number('cpuNums') }} AS cpu_count,
  -- The ticks in which /proc counts CPU time. Linux has had 100 on all usual machines.
  coalesce({{ number('sysClockFreq') }}, 100) AS ticks_per_s,
  {{ number('memoryTotal') }} * 1024 AS memory_bytes,
  -- Those that have a speed, in Mbit/s.
  list_filter(
    json_transform(info -> '$.netCard', '[{"netCardName": "VARCHAR", "speed": "DOUBLE"}]'),
    LAMBDA card: card.speed > 0
  ) AS cards,
  list_sum(list_transform(cards, LAMBDA card: card.speed)) / 8000 AS network_gb_per_s,
  -- How often iotop was asked to print.
  nullif(TRY_CAST(sample ->> '$.host_disk_freq' AS DOUBLE), 0) AS disk_hz
FROM {{ ref('raw.folder_metadata') }}
WHERE device_id IS NULL
