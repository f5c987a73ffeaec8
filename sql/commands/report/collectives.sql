-- The communication ops that took the most time, over all devices. It includes waiting for others.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  coalesce(op_type, regexp_replace(name, '_\d+_\d+_\d+$', '')) AS op,
  size_bytes,
  count(*) AS execution_count,
  sum(duration_ns)::BIGINT AS total_ns,
  quantile_disc(duration_ns, 0.5) AS p50_ns,
  quantile_disc(duration_ns, 0.99) AS p99_ns
FROM {{ ref('v1.communication.collectives') }}
WHERE {{ this.has() }}
GROUP BY op, size_bytes
ORDER BY total_ns DESC, op, size_bytes
LIMIT {{ top }}
