{# Rows of derived.kernels.efficiency, added up. #}

{# For `columns`. #}
{% macro totals() -%}
count(*) AS execution_count,
      sum(duration_ns)::BIGINT AS kernel_ns,
      sum(flops) AS total_flops,
      coalesce(sum(duration_ns) FILTER (flops IS NOT NULL), 0)::BIGINT AS covered_ns,
      CASE WHEN count(peak_compute_ns) > 0 THEN sum(peak_compute_ns) END AS at_peak_ns,
      sum(duration_ns) FILTER (peak_compute_ns IS NOT NULL) AS with_peak_ns,
      round(sum(greatest(duration_ns - roof_ns, 0)) FILTER (roof_ns IS NOT NULL))::BIGINT
        AS above_roofline_ns
{%- endmacro %}

{% macro columns(row) -%}
-- The number of kernel executions in this row.
  {{ row }}.execution_count,
  -- The total duration of the kernels in this row.
  {{ row }}.kernel_ns,
  -- The total FLOPs of the kernels whose FLOPs are known. NULL if no kernel has known FLOPs.
  {{ row }}.total_flops AS flops,
  -- The share of `kernel_ns` that belongs to kernels whose FLOPs are known.
  {{ row }}.covered_ns / nullif({{ row }}.kernel_ns, 0) AS covered_ratio,
  -- The compute rate of the kernels whose FLOPs are known, in TFLOP/s (10^12 FLOPs per second).
  {{ row }}.total_flops / nullif({{ row }}.covered_ns, 0) / 1000 AS tflop_per_s,
  -- The total time that the kernels took beyond the minimum that the roofline allows. It is the sum
  -- of the known values of `kernel_efficiency.above_roofline_ns`.
  {{ row }}.above_roofline_ns
{%- endmacro %}
