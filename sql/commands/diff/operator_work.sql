-- The work that counts, by what asked for it: a kind of collective, or an operator in a module.
-- Grain: one row per side and execution in a round.
-- Storage: temporary.
{% set WRAPPERS = 'DistributedDataParallel|DataParallel|FullyShardedDataParallel'
  ~ '|CheckpointWrapper|OptimizedModule' %}
WITH
  -- Each capture numbers its modules for itself, so the instances of a class are taken together.
  modules AS (
    SELECT
      side, capture_id, call_index AS module_index,
      nullif(array_to_string([
        class_name FOR class_name IN regexp_split_to_array(path || '/', '(_\d+)?/')
        IF NOT regexp_full_match(class_name, '|{{ WRAPPERS }}')
      ], '/'), '') AS module
    FROM {{ ref('derived.framework.module_calls') }}
  ),

  -- The libraries do not agree on which collectives have uneven parts, or are both ways at once.
  collective_names AS (
    SELECT
      kind AS collective_kind,
      CASE WHEN is_point_to_point THEN 'send_receive' ELSE regexp_replace(kind, '_v$', '') END
        AS collective
    FROM {{ ref('data.collective_kinds') }}
  ),

  -- A graph is replayed whole, by no operator of the model.
  launched AS (
    SELECT
      side, capture_id, round_key, task_index, kind, collective_kind, is_kernel,
      execution.duration_ns, weight / worker_count AS weight,
      CASE WHEN kind <> 'communication' AND NOT is_replay THEN link.range_index END AS range_index
    FROM {{ ref('commands.diff.executions') }} AS execution
    JOIN {{ ref('commands.diff.rounds') }} AS round USING (side, round_key)
    LEFT JOIN {{ ref('derived.framework.task_ranges') }} AS link
      USING (side, capture_id, task_index)
  )

SELECT
  side,
  capture_id,
  CASE WHEN kind = 'communication' THEN kind ELSE 'compute' END AS kind,
  CASE WHEN kind = 'communication' THEN coalesce(collective, 'other') ELSE operator END AS op,
  is_backward IS TRUE AS is_backward,
  module,
  input_shapes_id,
  input_types_id,
  duration_ns,
  is_kernel,
  weight,
  -- Whether it stands for the call of its operator, and for that of its module.
  call_index IS NULL OR row_number() OVER (
    PARTITION BY side, round_key, call_index, is_backward ORDER BY task_index
  ) = 1 AS is_call,
  module IS NOT NULL AND row_number() OVER (
    PARTITION BY side, round_key, module_index, is_backward ORDER BY operator IS NULL, task_index
  ) = 1 AS is_module_call
FROM launched
LEFT JOIN {{ ref('commands.diff.range_operators') }} AS asker USING (side, capture_id, range_index)
LEFT JOIN modules USING (side, capture_id, module_index)
LEFT JOIN collective_names USING (collective_kind)
