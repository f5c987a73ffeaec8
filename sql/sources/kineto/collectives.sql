-- The kernels of NCCL. Kineto copies to each what PyTorch noted of the collective. Of one that
-- PyTorch did not launch, or that a graph replays, there is only the kernel's name.
-- Into: core.collectives.
{% import 'macros/collectives.sql' as collectives %}
WITH
  communicating AS (
    SELECT capture_id, task_index, call_index, is_graph, kernel_name
    FROM {{ ref('sources.kineto.executions') }} AS task
    JOIN (FROM {{ ref('core.task_kinds') }} WHERE role = 'helper') AS kind
      USING (capture_id, task_kind_id)
  ),

  kernels AS MATERIALIZED (
    SELECT
      op.*, device_id, start_ns, duration_ns, collective, data_type, input_count, output_count,
      rank_count, group_name, group_ranks
    FROM {{ ref('sources.kineto.task_events') }} AS event
    JOIN communicating AS op ON event.capture_id = op.capture_id AND event.row_index = op.task_index
  ),

  -- PyTorch's name can be as vague as `coalesced`.
  kinds AS (
    SELECT
      collective, kernel_name,
      nullif(regexp_extract(kernel_name, 'Kernel_([A-Za-z]+)', 1), '') AS kernel_op,
      coalesce(
        nullif({{ collectives.kind('collective') }}, 'other'),
        {{ collectives.kind('kernel_op') }},
        'other'
      ) AS kind
    FROM (SELECT DISTINCT collective, kernel_name FROM kernels)
  ),

  described AS (
    SELECT
      kernels.*,
      kind,
      coalesce(kernels.collective, kernel_op) AS op_type,
      -- It is the same on every rank, and so is the list, which is cut short if it is long.
      md5_number_lower(group_name || coalesce(group_ranks, '')) AS group_id,
      CASE
        WHEN kernels.collective = 'coalesced' OR least(input_count, output_count) < 0 THEN NULL
        WHEN regexp_matches(kind, 'gather|scatter')
          THEN least(nullif(input_count, 0), nullif(output_count, 0))
        ELSE input_count
      END AS element_count
    FROM kernels
    JOIN kinds
      ON kernels.kernel_name = kinds.kernel_name
      AND kernels.collective IS NOT DISTINCT FROM kinds.collective
  )

SELECT
  capture_id,
  task_index AS collective_index,
  device_id, op_type, kind, op.start_ns, duration_ns, group_id, group_name, op.rank_count,
  call_index, data_type, element_count,
  coalesce(
    listed.group_rank,
    CASE WHEN op.rank_count = world_size THEN rank END,
    list_position(TRY_CAST(group_ranks AS INTEGER[]), rank) - 1
  ) AS group_rank,
  row_number() OVER (PARTITION BY capture_id, device_id, group_id ORDER BY op.start_ns, task_index)
    - 1 AS sequence_number,
  concat_ws('_', coalesce(op_type, 'nccl'), group_name, sequence_number) AS name,
  is_graph IS TRUE AS is_replay,
  TRY_CAST(element_count::HUGEINT * sizes.size_bytes AS BIGINT) AS size_bytes
FROM described AS op
JOIN {{ ref('sources.kineto.recordings') }} AS recording USING (capture_id)
LEFT JOIN {{ ref('core.parallel_groups') }} AS listed USING (capture_id, group_name)
LEFT JOIN {{ ref('data.torch_types') }} AS sizes USING (data_type)
