-- The Communication process: the tasks of ops, a lane for each plane of a group.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/trace.sql' as trace with context %}
WITH
  texts AS (
    SELECT
      capture_id, hop_kind_id, name, plane_id, size_bytes,
      {{ trace.string('name') }} AS name_json,
      concat(
        {{ trace.members({
          'notify_id': trace.string('notify_id::VARCHAR'),
          'duration estimated(us)': 'CASE WHEN isfinite(estimated_us) THEN estimated_us ELSE 0 END',
          'task type': 'name_json',
          'src rank': 'local_rank',
          'dst rank': 'remote_rank',
          'transport type': trace.string('transport'),
          'size(Byte)': 'size_bytes',
          'data type': trace.string('data_type_name'),
          'link type': trace.string('link'),
        }) }}
      ) AS shared_args
    FROM {{ ref('sources.msprof.communication.hccl_kinds') }}
    WHERE name IS NOT NULL AND plane_id < 1024
  ),

  ops AS (
    SELECT capture_id, collective_index, group_tid, coalesce(model_id, {{ codes.NONE }}) AS model_id
    FROM {{ ref('sources.msprof.communication.collectives') }} AS op
    JOIN {{ ref('derived.trace.group_lanes') }} AS lane
      USING (capture_id, device_id, group_hash, is_fused)
  )

SELECT
  {{ trace.span(
    'collective_task', 'task_index', 'Communication', 'device_id', '(group_tid + plane_id + 1)',
    'texts.name', 'name_json', 'task.start_ns', 'task.duration_ns'
  ) }},
  -- The span's details, as a JSON object.
  concat(
    '{', shared_args, ',',
    {{ trace.members({
      'stream id': 'stream_id',
      'task id': 'task_id',
      'context id': 'description.context_id',
      'bandwidth(GB/s)': 'coalesce(rdma_gb_per_s, size_bytes / nullif(task.duration_ns, 0), 0)',
      'model id': 'ops.model_id',
    }) }},
    '}'
  ) AS args
FROM {{ ref('sources.msprof.matching.tasks') }} AS task
JOIN {{ ref('sources.msprof.communication.collective_tasks') }} AS hop USING (capture_id, task_index)
JOIN texts USING (capture_id, hop_kind_id)
JOIN ops USING (capture_id, collective_index)
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS description USING (capture_id, task_kind_id)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
WHERE host.profiling_level IS DISTINCT FROM 0
