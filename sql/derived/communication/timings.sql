-- Each op's time, split into waiting for other ranks and transferring. The other ranks' durations
-- show the wait. So do its own tasks: nothing crosses a link until the peer has come.
-- Grain: one row per execution of a collective, or of a kernel that has one inside.
-- Key: capture_id, op_index, is_kernel.
-- Scope: run.
{% import 'macros/groups.sql' as groups %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  teams AS MATERIALIZED (
    FROM {{ ref('derived.communication.groups') }}
  ),

  job_ranks AS (
    {{ groups.job_ranks('teams') }}
  ),

  -- A batch of sends and receives waits for its last peer.
  compared AS (
    SELECT
      capture_id, op_index, is_kernel,
      max(member_count) AS member_count,
      max(wait_ns) AS peer_wait_ns,
      arg_max(last_rank, (wait_ns, last_rank)) AS last_loaded_rank
    FROM {{ ref('derived.communication.arrivals') }}
    GROUP BY ALL
  ),

  task_totals AS (
    SELECT
      capture_id, collective_index AS op_index, false AS is_kernel,
      min(start_ns) FILTER (is_payload) AS first_payload_ns,
      (sum(size_bytes) FILTER (is_payload))::BIGINT AS payload_bytes,
      bool_or(is_posted) AS has_rdma,
      (sum(duration_ns) FILTER (is_wait))::BIGINT AS all_waits_ns,
      max(duration_ns) FILTER (is_wait) AS longest_wait_ns,
      arg_max(remote_rank, duration_ns) FILTER (is_wait) AS awaited_rank
    FROM {{ ref('derived.communication.remote_tasks') }}
    GROUP BY ALL
  ),

  evidence AS (
    SELECT
      op.*, is_point_to_point, has_rdma, payload_bytes, peer_wait_ns, last_loaded_rank,
      team.role, links_stages, spans_stages,
      team.rank_count AS group_size,
      CASE
        WHEN is_inner THEN NULL
        WHEN team.rank_count = 1 THEN 'ranks'
        WHEN member_count >= loaded_count AND is_loaded THEN 'ranks'
        WHEN member_count > 1 AND is_point_to_point THEN 'ranks'
        -- Over RDMA, a wait for a late peer and one for its data look the same.
        WHEN first_payload_ns IS NOT NULL AND NOT has_rdma AND NOT is_fused THEN 'tasks'
        WHEN coalesce(member_count, first_payload_ns) IS NOT NULL THEN 'partial'
      END AS basis,
      CASE
        WHEN first_payload_ns IS NOT NULL THEN least(first_payload_ns - start_ns, all_waits_ns)
      END AS opening_wait_ns,
      least(duration_ns, greatest(
        0, peer_wait_ns, opening_wait_ns, CASE WHEN basis = 'tasks' THEN longest_wait_ns END
      )) AS known_wait_ns,
      CASE
        WHEN longest_wait_ns >= duration_ns * {{ threshold('collective_timings', 'wait_ratio') }}
          THEN {{ groups.peer_rank('team', 'awaited_rank') }}
      END AS awaited_rank
    FROM {{ ref('derived.communication.ops') }} AS op
    JOIN {{ ref('data.collective_kinds') }} AS kinds USING (kind)
    JOIN teams AS team USING (capture_id, device_id, group_id)
    LEFT JOIN compared USING (capture_id, op_index, is_kernel)
    LEFT JOIN task_totals USING (capture_id, op_index, is_kernel)
    {{ groups.join_peer('job_ranks', 'team', 'task_totals.awaited_rank') }}
  ),

  first_ops AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns
    FROM {{ ref('derived.communication.ops') }}
    WHERE rank_count IS DISTINCT FROM 1
    GROUP BY ALL
  )

SELECT
  capture_id, device_id, op_index, is_kernel, is_fused, is_inner, is_point_to_point, name, op_type,
  kind, group_id, group_name, group_size AS rank_count, size_bytes, start_ns, duration_ns,
  has_rdma,
  -- What crossed the links.
  coalesce(payload_bytes, moved_bytes) AS moved_bytes,
  has_computing,
  CASE WHEN is_point_to_point AND links_stages THEN 'PP' ELSE role END AS role,
  -- Whether waiting in it is waiting for another stage of a pipeline.
  spans_stages OR is_point_to_point AND links_stages AS spans_stages,
  -- `ranks` if all were compared, `tasks` if its own show it, or `partial` for a least wait.
  basis,
  CASE WHEN basis IS NOT NULL THEN known_wait_ns END AS wait_ns,
  CASE WHEN basis <> 'partial' THEN duration_ns - known_wait_ns END AS transfer_ns,
  CASE WHEN basis = 'ranks' THEN last_loaded_rank ELSE awaited_rank END AS last_rank,
  (start_ns = first_ns) IS TRUE AS is_first
FROM evidence
LEFT JOIN first_ops USING (capture_id, device_id)
