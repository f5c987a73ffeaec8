-- The memory reports, as series.
-- Grain: one row per sample of a series.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.parsed_memory_records or raw.parsed_module_memory or raw.parsed_device_memory.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set PLACE = 'capture_id, row_index, at_ns' %}
WITH
  records AS (
    SELECT
      *,
      -- MindSpore writes its rank there.
      CASE WHEN is_mindspore IS NULL THEN {{ parsed.named_device('device') }} END AS device_id,
      {{ parsed.bytes('allocated') }} AS allocated_bytes,
      {{ parsed.bytes('reserved') }} AS reserved_bytes
    FROM {{ parsed.rows('parsed_memory_records', is_framework=true) }} AS record
    LEFT JOIN {{ ref('sources.parsed.merging.mindspore') }} AS mindspore USING (capture_id)
  ),

  samples AS (
    SELECT
      {{ PLACE }}, device_id,
      CASE component WHEN 'GE' THEN 'op' ELSE 'torch' END
        || unnest(['_allocated_memory', '_reserved_memory']) AS series,
      CASE component WHEN 'GE' THEN NULL WHEN 'WORKSPACE' THEN 'workspace' ELSE 'caching' END
        AS component,
      unnest([allocated_bytes, reserved_bytes])::DOUBLE AS value
    FROM records
    WHERE records.component IN ('PTA', 'MindSpore', 'WORKSPACE', 'GE')
    UNION ALL
    SELECT {{ PLACE }}, device_id, 'process_memory', NULL, reserved_bytes
    FROM records
    ANTI JOIN {{ ref('raw.parsed_device_memory') }} AS sampled USING (capture_id)
    WHERE component = 'APP'
    UNION ALL
    SELECT
      {{ PLACE }}, {{ parsed.named_device('device') }}, 'component_memory', component,
      {{ parsed.id(parsed.bytes('reserved'), 2 ** 62) }}
    FROM {{ parsed.rows('parsed_module_memory') }} AS sample
    UNION ALL
    SELECT
      {{ PLACE }}, coalesce({{ parsed.small_id('device_id') }}, folder_device_id),
      CASE lower(owner) WHEN 'device' THEN 'device' ELSE 'process' END
        || unnest(['_ddr_memory', '_hbm_memory', '_memory']),
      NULL,
      unnest([ddr_kb, hbm_kb, ddr_kb + hbm_kb]) * 1024
    FROM {{ parsed.rows('parsed_device_memory') }} AS sample
  )

FROM samples WHERE at_ns >= 0
