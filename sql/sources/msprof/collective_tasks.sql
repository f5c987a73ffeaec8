-- The tasks of communication ops, in narrow rows.
-- Into: core.collective_tasks.
-- Needs: core.collectives.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% set RDMA_PAYLOAD = 1 %}
{% set plane = 'capture_id, collective_index, plane_id' %}
WITH
  partly_described AS (
    FROM {{ losses.only_with(ref('sources.msprof.communication.hccl_tasks'), ['hccl_info']) }}
    WHERE name_hash IS NULL
  ),

  rdma_planes AS (
    SELECT DISTINCT {{ plane }}, is_point_to_point
    FROM (
      FROM {{ ref('sources.msprof.communication.hccl_tasks') }} WHERE rdma_type = {{ RDMA_PAYLOAD }}
    ) AS task
    JOIN {{ ref('core.collectives') }} AS collective USING (capture_id, collective_index)
    JOIN {{ ref('data.collective_kinds') }} AS kinds USING (kind)
    ANTI JOIN partly_described USING (capture_id, collective_index)
  ),

  -- An RDMA send only posts its payload. The signals after it show when the data has arrived.
  payloads AS (
    SELECT
      {{ plane }},
      task_index,
      start_ns,
      size_bytes,
      sum((rdma_type IS DISTINCT FROM {{ RDMA_PAYLOAD }})::INTEGER) OVER in_order AS burst,
      row_number() OVER in_order AS position,
      CASE
        WHEN is_point_to_point THEN lead(end_ns, 2) OVER in_order
        ELSE lead(end_ns, 4) OVER in_order
      END AS arrival_ns
    FROM {{ ref('sources.msprof.communication.hccl_tasks') }} AS task
    JOIN rdma_planes USING ({{ plane }})
    WINDOW in_order AS (
      PARTITION BY {{ plane }} ORDER BY start_ns, task_index ROWS UNBOUNDED PRECEDING
    )
    QUALIFY rdma_type = {{ RDMA_PAYLOAD }}
  ),

  bursts AS (
    SELECT
      capture_id,
      task_index,
      sum(size_bytes) OVER same_burst AS burst_bytes,
      arg_max_null(arrival_ns, position) OVER same_burst - min(start_ns) OVER same_burst AS burst_ns
    FROM payloads
    WINDOW same_burst AS (PARTITION BY {{ plane }}, burst)
  )

SELECT
  task.capture_id,
  task.task_index,
  task.collective_index,
  kind.collective_task_kind_id,
  task.is_master,
  -- For an RDMA payload, the bytes of its burst over the time until they had arrived.
  bursts.burst_bytes / nullif(bursts.burst_ns, 0) AS rdma_gb_per_s
FROM {{ ref('sources.msprof.communication.hccl_tasks') }} AS task
SEMI JOIN {{ ref('core.collectives') }} AS collective USING (capture_id, collective_index)
LEFT JOIN bursts USING (capture_id, task_index)
JOIN {{ ref('sources.msprof.communication.hccl_kinds') }} AS kind
  ON {{ rows.same_facts('task', 'kind', facts.HCCL_TASK) }}
