-- All in which a device can wait for another: collectives, and the kernels that have one inside.
-- Such a kernel does not name its group. It takes that of the device's fused collectives, or of its
-- experts, or else counts as the whole job's.
-- Grain: one row per execution.
-- Key: capture_id, op_index, is_kernel.
{% import 'macros/patterns.sql' as patterns %}
WITH
  fused_kinds AS (
    SELECT
      capture_id, task_kind_id, op_type, fused_kind AS kind, kind = 'all_to_all_v' AS is_dispatch,
      family <> 'dispatch' AS has_computing
    FROM {{ ref('derived.kernels.kinds') }}
    WHERE fused_kind IS NOT NULL AND computes
  ),

  fused_groups AS (
    SELECT capture_id, device_id, min(group_id) AS group_id
    FROM {{ ref('core.collectives') }}
    WHERE is_fused
    GROUP BY ALL
    HAVING min(group_id) = max(group_id)
  ),

  listed_groups AS (
    SELECT
      capture_id,
      {{ patterns.first_match(table('group_roles'), 'role', 'role') }} = 'EP' AS is_dispatch,
      max(ranks) AS ranks
    FROM {{ ref('core.parallel_groups') }}
    WHERE {{ patterns.first_match(table('group_roles'), 'role', 'role') }} IN ('EP', 'TP')
      AND rank_count > 1
    GROUP BY ALL
  )

SELECT
  capture_id, device_id, collective_index AS op_index, false AS is_kernel, name, op_type, kind,
  coalesce(group_id, 0) AS group_id, group_id IS NOT NULL AS has_group, group_name, group_rank,
  rank_count, element_count, size_bytes, moved_bytes, start_ns, duration_ns, is_fused,
  false AS has_computing,
  -- Whether it is the inside of a kernel that has a row of its own.
  is_fused AND capture_id IN (SELECT capture_id FROM fused_kinds) AS is_inner
FROM {{ ref('core.collectives') }}
UNION ALL BY NAME
SELECT
  capture_id, device_id, task_index AS op_index, true AS is_kernel, op_type AS name, op_type, kind,
  hash(is_dispatch, fused.group_id, ranks) AS group_id, false AS has_group,
  len(ranks) AS rank_count, start_ns, duration_ns, true AS is_fused, has_computing,
  false AS is_inner
FROM {{ ref('core.tasks') }} AS task
JOIN fused_kinds USING (capture_id, task_kind_id)
LEFT JOIN fused_groups AS fused USING (capture_id, device_id)
LEFT JOIN listed_groups USING (capture_id, is_dispatch)
