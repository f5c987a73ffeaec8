-- The allocations, from the best file that has them.
-- Grain: one row per allocation.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_op_memory or raw.sqlite_npu_op_mem or raw.parsed_operator_memory.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  blocks AS (
    {{ parsed.best_of(['sqlite.allocations', 'tables.allocations'], ['is_of_engine']) }}
  )

SELECT blocks.* REPLACE (coalesce(only_device_id, device_id, usual_device_id) AS device_id)
FROM blocks
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WHERE is_alone OR NOT is_of_engine
