-- The iterations that count as steps: those of a capture whose host marked none. A framework's own
-- steps hold its models' iterations.
-- Grain: one row per such iteration.
-- Key: capture_id, iteration_index.
-- Needs: core.iterations.
FROM {{ ref('core.iterations') }} AS iteration
ANTI JOIN {{ ref('derived.steps.marks') }} AS mark USING (capture_id)
QUALIFY is_marked = max(is_marked) OVER (PARTITION BY capture_id, device_id)
