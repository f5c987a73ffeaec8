-- What HCCL recorded about its tasks, without its codes for "none". The trace keeps those.
-- Into: core.collective_task_kinds.
-- Needs: core.collectives.
{% import 'macros/trace.sql' as trace %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT
  capture_id,
  collective_task_kind_id,
  name,
  nullif(plane_id, {{ codes.NONE }}) AS plane_id,
  nullif(local_rank, {{ codes.NONE }}) AS local_rank,
  nullif(remote_rank, {{ codes.NONE }}) AS remote_rank,
  rank_count,
  nullif(link, 'INVALID_TYPE') AS link,
  nullif(transport, 'INVALID_TYPE') AS transport,
  nullif(data_type_name, 'INVALID_TYPE') AS data_type,
  TRY_CAST(size_bytes AS BIGINT) AS size_bytes,
  nullif(notify_id, {{ 2 ** 64 - 1 }})::VARCHAR AS notify_id,
  concat(
    '"notify_id":', {{ trace.string('kind.notify_id::VARCHAR') }},
    ',"duration estimated(us)":', CASE WHEN isfinite(estimated_us) THEN estimated_us ELSE 0 END,
    ',"task type":', {{ trace.string('name') }},
    ',"src rank":', kind.local_rank,
    ',"dst rank":', kind.remote_rank,
    ',"transport type":', {{ trace.string('kind.transport') }},
    ',"size(Byte)":', kind.size_bytes,
    ',"data type":', {{ trace.string('data_type_name') }},
    ',"link type":', {{ trace.string('kind.link') }}
  ) AS trace_args
FROM {{ ref('sources.msprof.communication.hccl_kinds') }} AS kind
SEMI JOIN {{ ref('core.collectives') }} AS op USING (capture_id)
