-- The ops and shapes with known FLOPs that took the most time, over all devices.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  coalesce(op_type, torch_op, name) AS op,
  input_shapes,
  sum(duration_ns)::BIGINT AS total_ns,
  sum(flops) AS flops,
  sum(flops) / nullif(total_ns, 0) / 1000 AS tflop_per_s,
  sum(peak_compute_ratio * duration_ns) / nullif(total_ns, 0) AS peak_ratio,
  sum(above_roofline_ns)::BIGINT AS above_roofline_ns
FROM {{ ref('v1.efficiency.kernel_efficiency') }}
WHERE {{ this.has_device() }} AND flops IS NOT NULL
GROUP BY op, input_shapes
ORDER BY total_ns DESC, op, input_shapes
LIMIT {{ top }}
