-- The sampled tables, as series.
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
    SELECT {{ PLACE }}, 'hbm_' || direction, 'HBM ' || stack_id, bytes_per_s / 1e9
    FROM {{ sqlite.rows('hbm', ['direction']) }} AS sample
    WHERE direction IN ('read', 'write')
    UNION ALL
    SELECT
      {{ PLACE }}, unnest(['hccs_send', 'hccs_receive']), NULL,
      unnest([sent_bytes_per_s, received_bytes_per_s]) / 1e9
    FROM {{ sqlite.rows('hccs') }} AS sample
    UNION ALL
    SELECT
      {{ PLACE }}, unnest(['torch_allocated_memory', 'torch_reserved_memory']),
      CASE component WHEN 'PTA' THEN 'caching' ELSE 'workspace' END,
      unnest([allocated_bytes, reserved_bytes])
    FROM {{ sqlite.rows('memory_record', ['component'], is_framework=true) }} AS sample
    WHERE component IN ('PTA', 'WORKSPACE')
  )

SELECT * REPLACE ({{ parsed.small_id('device_id') }} AS device_id) FROM samples WHERE at_ns >= 0
