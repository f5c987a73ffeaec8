{# A clock is a row with tick_hz, and one instant as both anchor_tick and anchor_ns. #}

{# Whole seconds and the rest are converted apart, since ticks times 10^9 overflow a BIGINT. #}
{% macro to_ns(tick, clock) -%}
({{ clock }}.anchor_ns
    + ({{ tick }} - {{ clock }}.anchor_tick) // {{ clock }}.tick_hz * 1000000000
    + ({{ tick }} - {{ clock }}.anchor_tick) % {{ clock }}.tick_hz * 1000000000
      // {{ clock }}.tick_hz)
{%- endmacro %}

{# Set, and within three years of the anchor. Any other tick is garbage, and could overflow. #}
{% macro is_plausible(tick, clock) -%}
({{ tick }} BETWEEN {{ clock }}.first_tick AND {{ clock }}.last_tick)
{%- endmacro %}

{# Not from before the device's collection began, as a warm-up's records are. NULL for garbage. #}
{% macro is_during_collection(tick, device) -%}
CASE
  WHEN {{ is_plausible(tick, device) }} THEN {{ to_ns(tick, device) }} >= {{ device }}.start_ns
END
{%- endmacro %}

{# An issue's count for each device, of `spans` whose `tick` and `until_tick` cannot be true. #}
{% macro garbled(spans) -%}
SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- The kind of trouble.
  'garbled_records' AS code,
  -- How many records it touches.
  count(DISTINCT record) AS record_count
FROM {{ spans }} AS span
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE NOT ({{ is_plausible('tick', 'device') }} AND until_tick BETWEEN tick AND device.last_tick)
GROUP BY capture_id, device_id
{%- endmacro %}

{% macro columns(tick_hz, anchor_tick, anchor_ns) -%}
-- Ticks of the counter in a second.
  {{ tick_hz }} AS tick_hz,
  -- The counter at the anchor instant.
  {{ anchor_tick }} AS anchor_tick,
  -- The wall clock at the anchor instant.
  {{ anchor_ns }} AS anchor_ns,
  -- The earliest tick that is believed.
  greatest({{ anchor_tick }} - {{ tick_hz }} * 100000000, 1) AS first_tick,
  -- The latest tick that is believed.
  {{ anchor_tick }} + {{ tick_hz }} * 100000000 AS last_tick
{%- endmacro %}
