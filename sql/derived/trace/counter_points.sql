-- The processes that hold counters. A bandwidth stands at the end of its interval, as the vendor's.
-- Grain: one row per point.
-- Key: none.
{% import 'macros/trace.sql' as trace with context %}
{% import 'export/macros/units.sql' as units %}
{% macro points(process, source, name, key, value, at_ns='at_ns') -%}
SELECT
      capture_id,
      {{ trace.pid(process, 'device_id') }} AS pid,
      {{ name }} AS name,
      point.{{ at_ns }} AS start_ns,
      {{ key }} AS value_name,
      ({{ value }})::VARCHAR AS value
    FROM {{ ref(source) }} AS point
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
{%- endmacro %}
{% set direction = "CASE WHEN is_read THEN 'Read' ELSE 'Write' END" %}
WITH
  points AS (
    {{ points(
      'AI Core Freq', 'derived.trace.frequency_points', "'AI Core Freq'", "'MHz'", 'point.value::BIGINT',
      'start_ns'
    ) }}
    UNION ALL
    {{ points(
      'NPU MEM', 'derived.trace.memory_points', 'point.name', "'KB'", units.kilobytes('size_bytes')
    ) }}
    UNION ALL
    {{ points(
      'HBM', 'sources.msprof.samples.hbm_rates', "'HBM ' || stack_id || '/' || " ~ direction,
      direction ~ " || '(MB/s)'", units.megabytes_per_s('gb_per_s')
    ) }}
    UNION ALL
    {{ points(
      'HCCS', 'sources.msprof.samples.hccs_rates', "unnest(['Tx', 'Rx'])", "unnest(['Tx(MB/s)', 'Rx(MB/s)'])",
      units.megabytes_per_s('unnest([sent_gb_per_s, received_gb_per_s])')
    ) }}
  )

SELECT
  capture_id,
  -- The process's number in the trace.
  pid,
  -- The counter's name, which needs no escaping.
  name,
  start_ns,
  -- The value, as a JSON object.
  concat('{"', value_name, '":', value, '}') AS args
FROM points
JOIN {{ ref('derived.trace.origins') }} AS origin USING (capture_id)
WHERE value IS NOT NULL AND start_ns >= origin_ns
