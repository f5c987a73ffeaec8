-- Records of the collective units whose times cannot be true.
-- Grain: one row per device that has any.
-- Key: capture_id, device_id.
-- Needs: raw.ccu0_instr or raw.ccu1_instr or raw.ccu0_stat or raw.ccu1_stat.
{% import 'macros/ccu.sql' as ccu %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  spans AS (
    {% for die in ccu.DIES %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT
      capture_id, device_id, 'ccu{{ die }}.instr ' || stream_offset AS record,
      coalesce(nullif(wait_tick, 0), loop_tick) AS tick,
      coalesce(nullif(wait_tick, 0), loop_end_tick) AS until_tick
    FROM {{ ref('raw.ccu' ~ die ~ '_instr') }}
    WHERE wait_tick <> 0 OR loop_tick <> 0
    UNION ALL
    SELECT capture_id, device_id, 'ccu{{ die }}.stat ' || stream_offset, tick, tick
    FROM {{ ref('raw.ccu' ~ die ~ '_stat') }}
    WHERE tick <> 0
    {% endfor %}
  )

{{ ticks.garbled('spans') }}
