-- The kernels and collectives of a device without marked steps, in the order of their launches.
-- Streams that run side by side do not upset that order. Replays go by their starts.
-- Grain: one row per execution.
-- Key: capture_id, device_id, position.
-- Storage: temporary.
-- Needs: derived.steps.unmarked_devices.
WITH
  unmarked AS (
    FROM {{ ref('derived.steps.unmarked_devices') }}
  ),

  kinds AS (
    SELECT
      capture_id, task_kind_id, op_code, is_op,
      family IN ('product', 'attention', 'convolution') AS is_matrix
    FROM {{ ref('derived.kernels.kinds') }} AS op
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE computes
  ),

  -- A graph's kernel that has no name keeps its ids from one replay to the next.
  work AS MATERIALIZED (
    SELECT
      capture_id, device_id, task_index, start_ns, start_ns + duration_ns AS end_ns,
      CASE WHEN NOT is_replay THEN start_ns - queued_ns END AS launched_ns,
      CASE WHEN is_op THEN op_code ELSE (hash(stream_id, task_id) >> 33)::INTEGER END AS op_code,
      is_matrix
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN unmarked USING (capture_id, device_id)
    JOIN kinds USING (capture_id, task_kind_id)
    UNION ALL
    SELECT
      op.capture_id, op.device_id, task_index, op.start_ns, op.start_ns + op.duration_ns,
      CASE WHEN NOT op.is_replay THEN task.start_ns - queued_ns END, (hash(kind) >> 33)::INTEGER,
      false
    FROM {{ ref('core.tasks') }} AS task
    JOIN (FROM {{ ref('core.collectives') }} SEMI JOIN unmarked USING (capture_id, device_id)) AS op
      ON task.capture_id = op.capture_id AND task.task_index = op.collective_index
  ),

  orders AS (
    SELECT capture_id, device_id, count(launched_ns) = count(*) AS is_launched
    FROM work
    GROUP BY ALL
  ),

  events AS (
    SELECT
      capture_id, device_id, task_index, start_ns, end_ns, op_code, is_matrix,
      CASE WHEN is_launched THEN launched_ns ELSE start_ns END AS at_ns
    FROM work
    JOIN orders USING (capture_id, device_id)
    UNION ALL BY NAME
    SELECT capture_id, device_id, start_ns + duration_ns AS at_ns
    FROM {{ ref('core.calls') }} AS api_call
    SEMI JOIN (FROM {{ ref('core.call_kinds') }} WHERE role = 'synchronize') AS kind
      USING (capture_id, call_kind_id)
    JOIN unmarked USING (capture_id)
  )

SELECT
  capture_id,
  device_id,
  -- How many come before it.
  count(op_code) OVER so_far - 1 AS position,
  op_code,
  lag(op_code IGNORE NULLS) OVER so_far AS previous_code,
  -- Whether the host has waited for the device since the one before.
  lag(op_code) OVER so_far IS NULL AS follows_sync,
  -- The sum of the codes before it. Two stretches with the same ops add as much to it.
  (sum(op_code) OVER so_far)::BIGINT - op_code AS code_total,
  -- How many products, attentions and convolutions came before it.
  count(nullif(is_matrix, false)) OVER so_far - (is_matrix IS TRUE)::INTEGER AS matrix_total,
  start_ns,
  end_ns,
  greatest(start_ns - lag(end_ns IGNORE NULLS) OVER so_far, 0) AS pause_ns
FROM events
WINDOW so_far AS (
  PARTITION BY capture_id, device_id ORDER BY at_ns, start_ns, task_index ROWS UNBOUNDED PRECEDING
)
QUALIFY op_code IS NOT NULL
