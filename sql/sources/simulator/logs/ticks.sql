-- The lines of each core's logs.
-- Grain: one row per line.
-- Key: none.
-- Needs: raw.simulator_ticks.
SELECT capture_id, timeline_id, address, number, tick, text_id, is_end, has_ids, has_hole
FROM {{ ref('raw.simulator_ticks') }} AS line
JOIN {{ ref('sources.simulator.logs.parts') }} AS part USING (capture_id, file_id)
