-- The framework's allocations, and the graph engine's, whose release is the next row of its
-- address.
-- Grain: one row per allocation.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_op_memory or raw.sqlite_npu_op_mem.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  engine_events AS (
    SELECT
      *,
      {% for column in ('at_ns', 'allocated_bytes', 'reserved_bytes') %}
      lead(CASE WHEN type = 'release' THEN {{ column }} END) OVER in_order AS release_{{ column }},
      {% endfor %}
    FROM {{ sqlite.rows('npu_op_mem', ['name', 'type']) }} AS event
    WINDOW in_order AS (PARTITION BY capture_id, device_id, address ORDER BY at_ns, row_index)
  ),

  blocks AS (
    SELECT
      * EXCLUDE (at_ns), at_ns AS start_ns, release_at_ns AS end_ns, true AS is_of_engine,
      {{ sqlite.THREAD_ID }} AS thread_id
    FROM engine_events
    WHERE type = 'allocate'
    UNION ALL BY NAME
    SELECT * REPLACE (coalesce(end_ns, reusable_ns) AS end_ns), false AS is_of_engine
    FROM {{ sqlite.rows('op_memory', ['name'], is_framework=true) }} AS block
    -- The framework lists the graph engine's blocks again, and seldom marks them.
    ANTI JOIN (FROM engine_events WHERE type = 'allocate') AS again
      ON block.capture_id = again.capture_id
      AND block.start_ns = again.at_ns
      AND block.size_bytes = again.size_bytes
      AND block.name = again.name
    WHERE NOT starts_with(coalesce(name, ''), 'cann::')
  )

SELECT
  capture_id, row_index, is_of_engine, name, thread_id, size_bytes, start_ns, allocated_bytes,
  reserved_bytes, release_allocated_bytes, release_reserved_bytes,
  {{ parsed.small_id('device_id') }} AS device_id,
  lower(hex(address)) AS address,
  CASE WHEN end_ns >= start_ns THEN end_ns - start_ns END AS duration_ns
FROM blocks
WHERE start_ns > 0
