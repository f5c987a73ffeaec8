-- The metrics, added up over the blocks of a launch, or over the calls of a job's kind of kernel.
-- Grain: one row per side, launch or kind of kernel, kind of core and metric.
-- Storage: temporary.
{% if basis.has_launches %}
SELECT
  side, capture_id, launch_number AS item, kernel_name, core, metric, unit,
  sum(value) FILTER (isfinite(value)) AS total,
  count(*) FILTER (isfinite(value)) AS reading_count,
  count(DISTINCT block_id) AS block_count
FROM {{ ref('core.block_metrics') }}
GROUP BY ALL
{% else %}
SELECT
  side, capture_id, task.task_kind_id AS item, op AS kernel_name, core, metric, unit,
  sum(value) FILTER (isfinite(value)) AS total,
  count(*) FILTER (isfinite(value)) AS reading_count
FROM {{ ref('core.metrics') }} AS reading
JOIN {{ ref('commands.diff.kernels.tasks') }} AS task USING (side, capture_id, task_index)
GROUP BY ALL
{% endif %}
