-- The process as its raw data describes it, if there is any, and else as the files do.
-- Into: core.processes.
-- Replaces: sources.msprof.processes, sources.torch_npu.processes.
WITH
  recorded AS (
    FROM {{ ref('sources.torch_npu.processes') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.processes') }} AS cann
    ANTI JOIN {{ ref('raw.torch_metadata') }} AS framework USING (capture_id)
  )

SELECT
  capture_id, process_name, capture_number, driver_version, local_start,
  CASE WHEN is_mindspore THEN 'system' WHEN is_of_framework THEN 'pytorch' END AS kind,
  coalesce(recorded.pid, own.pid, nullif(own.framework_pid, 0)) AS pid,
  coalesce(own.framework_pid, recorded.framework_pid) AS framework_pid,
  coalesce(recorded.rank, own.rank, own.listed_rank) AS rank,
  {% for column in (
    'hostname', 'chip', 'world_size', 'profiling_level', 'cann_version', 'torch_npu_version',
    'start_ns', 'end_ns', 'host_uid',
  ) %}
  coalesce(recorded.{{ column }}, own.{{ column }}) AS {{ column }},
  {% endfor %}
FROM {{ ref('sources.parsed.merging.profiles') }} AS own
LEFT JOIN recorded USING (capture_id)
LEFT JOIN {{ ref('sources.parsed.merging.mindspore') }} AS mindspore USING (capture_id)
