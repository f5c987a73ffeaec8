-- The ops that took the most time, over all devices. The ratio is of the time of all kernels.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/answers.sql' as answers %}
SELECT
  coalesce(op_type, name, {{ answers.UNNAMED }}) AS op,
  core_type,
  count(*) AS execution_count,
  sum(duration_ns)::BIGINT AS total_ns,
  total_ns / nullif(sum(total_ns) OVER (), 0) AS all_kernels_ratio,
  quantile_disc(duration_ns, 0.5) AS p50_ns,
  quantile_disc(duration_ns, 0.99) AS p99_ns
FROM {{ ref('v1.device.kernels') }}
WHERE {{ this.has() }}
GROUP BY op, core_type
ORDER BY total_ns DESC, op, core_type
LIMIT {{ top }}
