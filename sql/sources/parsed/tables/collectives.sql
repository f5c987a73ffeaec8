-- The ops of `communication.json` or `analysis.db`, whose starts are less exact than a trace's.
-- Grain: one row per op.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_collective_times.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  row_index,
  name,
  start_ns,
  TRY_CAST(elapsed_ms * 1e6 AS BIGINT) AS duration_ns,
  nullif(TRY_CAST(moved_mb * 1e6 AS BIGINT), 0) AS moved_bytes,
  {{ parsed.known('group_name') }} AS group_name,
  {{ parsed.step_id('step') }} AS step_id,
  elapsed_ms, transit_ms, wait_ms, synchronization_ms
FROM {{ parsed.rows('parsed_collective_times') }} AS op
WHERE start_ns > 0 AND {{ parsed.is_span('start_ns', 'duration_ns') }}
  AND NOT starts_with(name, 'Total ')
