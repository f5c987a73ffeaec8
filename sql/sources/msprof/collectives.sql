-- Communication ops, from the first start to the last end of their master tasks. The host's tasks
-- give the span of an op that the AI CPU only carries out.
-- Into: core.collectives.
-- Needs: sources.msprof.communication.hccl_tasks.
{% import 'macros/collectives.sql' as collectives %}
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% set STREAMS = ['api_event', 'task_track', 'ts_track', 'stars_soc', 'hwts', 'context_id_info'] %}
WITH
  op_records AS (
    {{ calls.last_enclosed(ref('raw.hccl_op_info'), ref('sources.msprof.host.node_stretches')) }}
  ),

  -- Where records are lost, HCCL's own still tell an op's number, and how many tasks it has.
  recorded_numbers AS (
    SELECT
      capture_id,
      stream_offset,
      row_number() OVER (PARTITION BY capture_id, thread_id, group_hash ORDER BY tick) - 1
        AS recorded_number
    FROM {{ losses.only_with(ref('raw.hccl_op_info'), STREAMS) }}
  ),

  recorded_sizes AS (
    SELECT capture_id, call_index, count(*) AS recorded_count
    FROM ({{ calls.enclosed(
      losses.only_with(ref('raw.hccl_info'), STREAMS), ref('sources.msprof.host.node_stretches')
    ) }})
    GROUP BY ALL
  ),

  -- Replays are numbered by counting, which a loss in the log puts off.
  log_losses AS (
    SELECT capture_id, device_id, min(stream_offset) // 64 AS first_lost_index
    FROM {{ losses.of(['stars_soc', 'hwts']) }}
    GROUP BY ALL
  ),

  executions AS (
    SELECT
      capture_id,
      collective_index,
      device_id,
      call_index,
      run_number,
      fused_kernel_index,
      count(*) AS task_count,
      max(task_index) AS last_task_index,
      min(submission_kind_id) AS submission_kind_id,
      bool_or(is_replay) AS is_replay,
      min(submitted_ns) AS submitted_ns,
      min(start_ns) FILTER (spans_op) AS start_ns,
      max(end_ns) FILTER (spans_op) AS end_ns,
      min(op_record_offset) AS op_record_offset,
      min(group_hash) AS task_group_hash,
      max(rank_count) AS rank_count,
      min(local_rank) AS local_rank,
      max(plane_id) AS last_plane_id
    FROM {{ ref('sources.msprof.communication.hccl_tasks') }}
    GROUP BY ALL
    HAVING bool_or(spans_op)
  ),

  described AS (
    SELECT
      execution.*,
      fused_kernel_index IS NOT NULL AS is_fused,
      CASE WHEN is_fused THEN op.op_name ELSE op.node_name END AS node_name,
      op.node_op_type,
      op.model_id,
      -- Only the AI CPU knows whether it relayed or retried.
      coalesce(aicpu.flags, record.flags) AS flags,
      {% for column in ('data_type', 'algorithm_hash', 'element_count') %}
      coalesce(record.{{ column }}, aicpu.{{ column }}) AS {{ column }},
      {% endfor %}
      coalesce(execution.task_group_hash, record.group_hash) AS op_group_hash,
      recorded_number,
      coalesce(task_count < recorded_count, false) AS is_partial,
      execution.is_replay AND coalesce(last_task_index >= first_lost_index, false) AS is_uncounted,
      dense_rank() OVER (
        PARTITION BY
          execution.capture_id, execution.device_id, op_group_hash, is_fused,
          contains(op.node_name, 'AicpuKernel')
        ORDER BY execution.submitted_ns, call_index
      ) - 1 AS counted_number,
      greatest(counted_number, recorded_number) AS sequence_number
    FROM executions AS execution
    JOIN {{ ref('sources.msprof.host.submitted_ops') }} AS op USING (capture_id, submission_kind_id)
    LEFT JOIN op_records AS record USING (capture_id, call_index)
    LEFT JOIN recorded_sizes USING (capture_id, call_index)
    LEFT JOIN log_losses USING (capture_id, device_id)
    LEFT JOIN recorded_numbers USING (capture_id, stream_offset)
    LEFT JOIN {{ ref('raw.aicpu_op_info') }} AS aicpu
      ON execution.capture_id = aicpu.capture_id
      AND execution.op_record_offset = aicpu.stream_offset
  ),

  -- If some of an op's tasks have lost more runs than others, its later runs mix several replays.
  mixed_runs AS (
    SELECT capture_id, collective_index
    FROM described
    SEMI JOIN log_losses USING (capture_id, device_id)
    WINDOW runs AS (PARTITION BY capture_id, device_id, call_index)
    QUALIFY is_uncounted AND min(task_count) OVER runs < max(task_count) OVER runs
  ),

  named AS (
    SELECT
      op.* EXCLUDE (data_type),
      CASE WHEN NOT is_uncounted THEN op.run_number END AS replay_number,
      concat_ws(
        '_', node_name, coalesce(right(op_group_hash::VARCHAR, 3), 'N/A'), sequence_number,
        replay_number
      ) AS name,
      {{ lookup.enum_name('hccl_data_type', 'op.data_type') }} AS data_type
    FROM described AS op
    ANTI JOIN mixed_runs USING (capture_id, collective_index)
    WHERE NOT is_partial
  )

SELECT
  capture_id,
  collective_index,
  device_id,
  name,
  node_op_type AS op_type,
  {{ collectives.kind('name') }} AS kind,
  start_ns,
  end_ns - start_ns AS duration_ns,
  nullif(op_group_hash, 0) AS group_id,
  {{ dictionary.text('op', 'op_group_hash') }} AS group_name,
  local_rank AS group_rank,
  rank_count,
  sequence_number,
  replay_number,
  is_replay,
  call_index,
  model_id,
  {{ dictionary.text('op', 'algorithm_hash') }} AS algorithm,
  data_type,
  TRY_CAST(element_count AS BIGINT) AS element_count,
  TRY_CAST(op.element_count::HUGEINT * sizes.size_bytes AS BIGINT) AS size_bytes,
  nullif(last_plane_id, {{ codes.NONE }}) AS last_plane_id,
  is_fused,
  flags & 1 > 0 AS is_relayed,
  flags & 2 > 0 AS is_retried
FROM named AS op
LEFT JOIN {{ ref('data.element_sizes') }} AS sizes USING (data_type)
