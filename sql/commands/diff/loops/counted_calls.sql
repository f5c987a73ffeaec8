-- The calls whose time and work are compared, without a loop's set-up and warm-up. The weights add
-- up to the calls in one round of one device.
-- Grain: one row per side and call that counts.
-- Storage: temporary.
{% if basis.is_per_step or not (basis.is_lone or basis.is_per_iteration) %}
SELECT
  side, capture_id, task_index, op, kind, execution.duration_ns, weight / worker_count AS weight
FROM {{ ref('commands.diff.executions') }} AS execution
JOIN {{ ref('commands.diff.rounds') }} AS round USING (side, round_key)
{% if basis.is_lone %}
SEMI JOIN (FROM {{ ref('commands.diff.loops.ops') }} WHERE fit <> 'setup') AS lone USING (side, op)
{% endif %}
{% else %}
WITH
  counted AS (
    SELECT side, round_key, 1 / count(*) OVER (PARTITION BY side) AS weight
    FROM {{ ref('commands.diff.loops.iterations') }}
    WHERE is_counted
  )

SELECT side, capture_id, task_index, op, kind, duration_ns, weight
FROM {{ ref('commands.diff.loops.placed_calls') }} AS placed
JOIN counted USING (side, round_key)
{% endif %}
