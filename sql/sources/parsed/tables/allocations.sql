-- The rows of `operator_memory.csv`. The graph engine's have 0 for all that a missing release would
-- give. A block that was allocated before the capture has no start, and is left out.
-- Grain: one row per allocation.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.parsed_operator_memory.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  blocks AS (
    SELECT
      *,
      allocated_kb IS NOT NULL OR starts_with(coalesce(name, ''), 'cann::') AS is_of_engine,
      NOT is_of_engine OR duration_ns > 0 AS is_released
    FROM {{ parsed.rows('parsed_operator_memory', is_framework=true) }} AS block
    WHERE start_ns > 0
  )

SELECT
  capture_id,
  row_index,
  is_of_engine,
  {{ parsed.named_device('device') }} AS device_id,
  regexp_replace(name, '^cann::', '') AS name,
  TRY_CAST(size_kb * 1024 AS BIGINT) AS size_bytes,
  start_ns,
  CASE WHEN is_released THEN {{ parsed.id('coalesce(duration_ns, active_ns)', 2 ** 58) }} END
    AS duration_ns,
  {% for total in ('allocated', 'reserved') %}
  {{ parsed.bytes(total) }} AS {{ total }}_bytes,
  CASE WHEN is_released THEN {{ parsed.bytes('release_' ~ total) }} END
    AS release_{{ total }}_bytes,
  {% endfor %}
FROM blocks
