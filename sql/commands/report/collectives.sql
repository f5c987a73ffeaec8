-- The communication ops that took the most time, over all devices, with the waiting that is known.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  coalesce(op_type, regexp_replace(name, '_\d+_\d+_\d+$', '')) AS op,
  group_role,
  size_bytes,
  count(*) AS execution_count,
  sum(duration_ns)::BIGINT AS total_ns,
  sum(wait_ns)::BIGINT AS wait_ns,
  CASE WHEN count(transfer_ns) = count(*) THEN sum(transfer_ns)::BIGINT END AS transfer_ns,
  -- Weighted, because a row without a size can mix a few large calls with many tiny ones.
  weighted_avg(bus_gb_per_s, transfer_ns) AS bus_gb_per_s
FROM {{ ref('v1.communication.collective_timings') }}
WHERE {{ this.has_device() }}
GROUP BY op, group_role, size_bytes
ORDER BY total_ns DESC, op, group_role, size_bytes
LIMIT {{ top }}
