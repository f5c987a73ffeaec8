-- The CSV files' metrics in opprof's units. Those that the vendor is known to get wrong are put
-- right, or are NULL.
-- Grain: one row per block, core and metric that has a number.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, metric.
-- Needs: raw.op_report_cells.
{% set BLOCK = 'capture_id, launch_number, block_id, core, sub_block_id' %}
WITH
  -- Several reports repeat a block's time and cycles.
  stated AS MATERIALIZED (
    SELECT
      {{ BLOCK }}, is_chosen, metric, metric_group, form, unit,
      arg_min(value / coalesce(vendor_factor, 1), file_id) AS value
    FROM {{ ref('sources.op_reports.cells') }} AS cell
    JOIN {{ ref('sources.op_reports.report_columns') }} AS known USING (header)
    GROUP BY ALL
  ),

  blocks AS MATERIALIZED (
    SELECT
      {{ BLOCK }},
      {% for metric in 'time', 'total_cycles', 'scalar_time', 'scalar_ratio', 'vec_fops' %}
      min(value) FILTER (metric = '{{ metric }}') AS block_{{ metric }},
      {% endfor %}
      {% for side in 'read', 'write' %}
      sum(value) FILTER (metric_group = 'L2Cache' AND form = 'count' AND '{{ side }}' IN metric)
        AS l2_{{ side }}s,
      {% endfor %}
      l2_reads + l2_writes AS l2_requests
    FROM stated
    GROUP BY {{ BLOCK }}
  ),

  -- A mix kernel's ratios on a 910B are over its duration cut to whole microseconds, unless only a
  -- marked part was counted. A time over its ratio shows what they are over.
  spans AS (
    SELECT
      capture_id,
      launch_number,
      floor(duration_us) / nullif(duration_us, 0) AS kept_ratio,
      {% for name, span in {
        'cut': 'floor(duration_us) * 1000', 'whole': 'duration_us * 1000', 'own': 'block_time',
      }.items() %}
      sum(abs(block_scalar_time - block_scalar_ratio * {{ span }})) AS {{ name }}_error,
      {% endfor %}
      coalesce(kept_ratio = 0 OR cut_error < least(whole_error, own_error), 'A5' NOT IN families)
        AS is_cut
    FROM blocks
    JOIN {{ ref('sources.op_reports.listed_launches') }} AS launch USING (capture_id, launch_number)
    JOIN {{ ref('sources.op_reports.releases') }} AS release USING (capture_id, launch_number)
    WHERE lower(kernel_type) = 'mix'
    GROUP BY capture_id, launch_number, duration_us, families
  )

SELECT
  {{ BLOCK }}, is_chosen, metric, metric_group, unit,
  CASE
    -- A subtraction has gone below 0.
    WHEN block_vec_fops >= 2 ** 63 AND metric IN ('vec_fops', 'vec_fp32_ratio') THEN NULL
    -- These have been defined anew since.
    WHEN is_old AND (form = 'usage' OR (form = 'part' AND starts_with(metric, 'vec_'))) THEN NULL
    -- It was twice too high until July 2026, and no column shows which a report has.
    WHEN metric = 'l1_read_bw' AND '910B' IN families THEN NULL
    -- The vendor writes 0 for a quotient by 0.
    WHEN metric = 'read_hit_rate' AND l2_reads = 0 AND value = 0 THEN NULL
    WHEN metric = 'write_hit_rate' AND l2_writes = 0 AND value = 0 THEN NULL
    WHEN metric = 'total_hit_rate' AND l2_requests = 0 AND value = 0 THEN NULL
    WHEN block_total_cycles = 0 AND value = 0 AND unit IN ('ratio', 'GiB/s') THEN NULL
    WHEN is_cut AND form IN ('ratio', 'part') THEN value * nullif(kept_ratio, 0)
    ELSE value
  END AS value
FROM stated
JOIN blocks USING ({{ BLOCK }})
JOIN {{ ref('sources.op_reports.releases') }} AS release USING (capture_id, launch_number)
LEFT JOIN spans USING (capture_id, launch_number)
