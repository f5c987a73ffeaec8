-- The devices whose steps nothing marks, and which run enough different ops to show a period.
-- Grain: one row per such device.
-- Key: capture_id, device_id.
-- Storage: temporary.
-- Needs: derived.kernels.kinds.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  varied AS (
    SELECT capture_id
    FROM {{ ref('derived.kernels.kinds') }} AS op
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    GROUP BY capture_id
    HAVING count(DISTINCT op_code) >= {{ threshold('steps', 'min_ops') }} OR NOT bool_and(is_op)
  )

SELECT capture_id, device_id
FROM {{ ref('core.devices') }} AS device
SEMI JOIN varied USING (capture_id)
ANTI JOIN {{ ref('derived.steps.patterns') }} AS pattern USING (capture_id)
ANTI JOIN {{ ref('derived.steps.marks') }} AS mark USING (capture_id)
ANTI JOIN {{ ref('core.iterations') }} AS iteration USING (capture_id, device_id)
