-- The tables of frequency and memory, as series.
-- Grain: one row per sample of a series.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.sqlite_string_ids.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{% set PLACE = 'capture_id, row_index, device_id, at_ns' %}
WITH
  samples AS (
    SELECT {{ PLACE }}, 'core_frequency' AS series, NULL AS component, mhz::DOUBLE AS value
    FROM {{ sqlite.rows('aicore_freq') }} AS sample
    QUALIFY (die_id IS NOT DISTINCT FROM min(die_id) OVER (PARTITION BY capture_id, device_id))
    UNION ALL
    SELECT {{ PLACE }}, 'die_frequency', 'Die ' || die_id, mhz
    FROM {{ sqlite.rows('aicore_freq') }} AS sample
    WHERE die_id IN (0, 1)
    UNION ALL
    SELECT
      {{ PLACE }},
      CASE lower(owner) WHEN 'device' THEN 'device' ELSE 'process' END
        || unnest(['_ddr_memory', '_hbm_memory', '_memory']),
      NULL,
      unnest([ddr_bytes, hbm_bytes, ddr_bytes::DOUBLE + hbm_bytes])
    FROM {{ sqlite.rows('npu_mem', ['owner']) }} AS sample
    UNION ALL
    SELECT
      {{ PLACE }}, 'component_memory',
      coalesce({{ sqlite.named('module', 'sample', 'module_id') }}, module_id::VARCHAR),
      {{ parsed.id('reserved_bytes', 2 ** 62) }}
    FROM {{ sqlite.rows('npu_module_mem') }} AS sample
    UNION ALL
    SELECT
      {{ PLACE }}, unnest(['op_allocated_memory', 'op_reserved_memory']), NULL,
      unnest([allocated_bytes, reserved_bytes])
    FROM {{ sqlite.rows('npu_op_mem') }} AS sample
    UNION ALL
    SELECT
      {{ PLACE }}, unnest(['torch_allocated_memory', 'torch_reserved_memory']),
      CASE component WHEN 'PTA' THEN 'caching' ELSE 'workspace' END,
      unnest([allocated_bytes, reserved_bytes])
    FROM {{ sqlite.rows('memory_record', ['component'], is_framework=true) }} AS sample
    WHERE component IN ('PTA', 'WORKSPACE')
  )

SELECT * REPLACE ({{ parsed.small_id('device_id') }} AS device_id) FROM samples WHERE at_ns >= 0
