-- The cells of visualize_data.bin that data/chart_metrics.csv names, as metrics.
-- Grain: one row per block, core and metric that has a number.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, metric.
-- Needs: raw.op_report_chart_cells.
{% import 'macros/launches.sql' as launches %}
{% set BLOCK = 'capture_id, launch_number, block_id, core, sub_block_id' %}
{# The vendor passes a block's id through one byte. #}
{% set MOST_BLOCKS = 256 %}
WITH
  metrics AS (
    SELECT DISTINCT
      table_name, row_name, column_name, sub_block_id AS path_sub_block_id, metric, metric_group,
      cores, form, unit
    FROM {{ ref('data.chart_metrics') }} AS charted
    JOIN {{ ref('data.block_formulas') }} AS formula USING (metric)
    JOIN {{ ref('data.metric_forms') }} AS forms USING (form)
  ),

  cells AS (
    SELECT
      capture_id, launch_number, kernel_type, duration_us, metric, metric_group, cores, form, unit,
      value,
      TRY_CAST(block_id AS UTINYINT)::INTEGER AS block_id,
      {{ launches.is_chosen('chosen_blocks', 'cell.block_id') }} AS is_chosen,
      CASE
        WHEN kernel_type = 'AiCore' THEN 'core'
        WHEN core_name <> '' THEN nullif(regexp_extract(lower(core_name), 'cube|vector'), '')
        WHEN table_name = 'Path' THEN cores
        WHEN kernel_type <> 'mix' THEN kernel_type
      END AS core,
      coalesce(path_sub_block_id, ends_with(core_name, '1')::INTEGER) AS sub_block_id
    FROM {{ ref('raw.op_report_chart_cells') }} AS cell
    JOIN {{ ref('raw.op_report_files') }} AS file USING (capture_id, file_id)
    JOIN (SELECT * EXCLUDE (cores) FROM {{ ref('sources.op_reports.launch_settings') }}) AS launch
      USING (capture_id, folder_number)
    JOIN metrics USING (table_name, row_name, column_name)
    WHERE coalesce(block_dim, 0) <= {{ MOST_BLOCKS }} OR kernel_type = 'AiCore'
  ),

  own AS (
    SELECT * EXCLUDE (cores, value), max(value) AS value
    FROM cells
    WHERE block_id IS NOT NULL
      AND (cores IN (core, 'both') OR core = 'core')
      AND core IS NOT NULL
      AND (kernel_type = 'mix' OR (kernel_type IN (core, 'AiCore') AND sub_block_id = 0))
    GROUP BY ALL
  ),

  timed AS (
    SELECT
      *,
      max(value * 1000) FILTER (metric = 'time') OVER same_core AS time_ns,
      time_ns / nullif(max(value) FILTER (metric = 'total_cycles') OVER same_core, 0)
        AS ns_per_cycle,
      CASE kernel_type WHEN 'mix' THEN duration_us * 1000 ELSE time_ns END AS span_ns
    FROM own
    WINDOW same_core AS (PARTITION BY {{ BLOCK }})
  )

SELECT
  {{ BLOCK }}, is_chosen, metric, metric_group, unit,
  CASE
    WHEN metric = 'time' THEN time_ns
    WHEN form = 'time' THEN value * ns_per_cycle
    WHEN form = 'ratio' THEN value * ns_per_cycle / nullif(span_ns, 0)
    WHEN form = 'bytes' THEN round(value * span_ns * 2 ** 30 / 1e9)
    WHEN form IN ('usage', 'hit_rate') THEN value / 100
    ELSE value
  END AS value
FROM timed
