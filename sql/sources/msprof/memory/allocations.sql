-- Blocks of device memory. A block's release is the next event of the same op and address.
-- Grain: one row per allocation.
-- Key: capture_id, event_index.
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  paired AS (
    SELECT
      *,
      lead(
        CASE
          WHEN size_bytes < 0 THEN struct_pack(at_ns, event_index, allocated_bytes, reserved_bytes)
        END
      ) OVER same_block AS release
    FROM {{ ref('sources.msprof.memory.memory_events') }}
    WHERE size_bytes <> 0
    WINDOW same_block AS (
      PARTITION BY capture_id, device_id, op_name_hash, address ORDER BY at_ns, event_index
    )
    QUALIFY size_bytes > 0
  )

SELECT
  block.* EXCLUDE (release),
  -- The op that it was allocated for.
  {{ dictionary.text('block', 'op_name_hash') }} AS op_name,
  -- Until its release; NULL if none was recorded.
  release.at_ns - block.at_ns AS duration_ns,
  -- The event that released it.
  release.event_index AS release_index,
  -- All that was allocated after its release.
  release.allocated_bytes AS release_allocated_bytes,
  -- All that was reserved after its release.
  release.reserved_bytes AS release_reserved_bytes
FROM paired AS block
