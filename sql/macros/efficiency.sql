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
-- Its kernels.
  {{ row }}.execution_count,
  -- The sum of their durations.
  {{ row }}.kernel_ns,
  -- Their FLOPs, as far as those are known.
  {{ row }}.total_flops AS flops,
  -- The share of `kernel_ns` in kernels whose FLOPs are known.
  {{ row }}.covered_ns / nullif({{ row }}.kernel_ns, 0) AS covered_ratio,
  -- The rate of those kernels, in 10^12 a second.
  {{ row }}.total_flops / nullif({{ row }}.covered_ns, 0) / 1000 AS tflop_per_s,
  -- Their time beyond the roofline, as far as that is known.
  {{ row }}.above_roofline_ns
{%- endmacro %}
