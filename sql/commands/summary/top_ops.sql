-- The ops that took the most time, over all devices. The ratio is of the time of all kernels.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.op('op_type', 'op_name') }} AS op,
  core_type,
  count(*) AS execution_count,
  sum(duration_ns)::BIGINT AS total_ns,
  total_ns / nullif(sum(total_ns) OVER (), 0) AS all_kernels_ratio,
  quantile_disc(duration_ns, 0.5) AS p50_ns,
  quantile_disc(duration_ns, 0.99) AS p99_ns
FROM {{ ref('core.tasks') }} AS task
JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
WHERE is_kernel AND {{ this.has_device() }}
GROUP BY op, core_type
ORDER BY total_ns DESC, op, core_type
LIMIT {{ top }}
