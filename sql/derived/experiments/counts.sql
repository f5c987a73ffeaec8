-- What the hardware counted of the work of one call. A quantity is unknown unless every block and
-- core shows it.
-- Grain: one row per lone capture, kernel and quantity that is known.
-- Key: capture_id, kernel_id, quantity.
{% set METRICS = {
  'read_bytes': ('read_main_memory_datas', 'read_main_memory'),
  'written_bytes': ('write_main_memory_datas', 'write_main_memory'),
  'operations': ('cube_fops', 'vec_fops', 'vector_fops'),
} %}
{% macro is_counted() -%}
metric IN (
      {% for metrics in METRICS.values() %}
      '{{ metrics | join("', '") }}',
      {% endfor %}
    )
      AND (core, metric) NOT IN (
        ('cube', 'vec_fops'), ('cube', 'vector_fops'), ('vector', 'cube_fops')
      )
{%- endmacro %}
{% macro quantity() -%}
CASE
        {% for name, metrics in METRICS.items() %}
        WHEN metric IN ('{{ metrics | join("', '") }}') THEN '{{ name }}'
        {% endfor %}
      END
{%- endmacro %}
WITH
  launches AS (
    SELECT
      capture_id, launch_number, {{ quantity() }} AS quantity,
      sum(value) FILTER (isfinite(value)) AS amount,
      greatest(count(*), max(block_dim)) AS block_count
    FROM {{ ref('core.block_metrics') }} AS reading
    JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
    WHERE {{ is_counted() }}
    GROUP BY capture_id, launch_number, quantity
    HAVING bool_and(isfinite(value) IS TRUE)
      AND (count(DISTINCT block_id) >= max(block_dim) OR bool_and(core = 'core')) IS NOT FALSE
  ),

  tasks AS (
    SELECT
      capture_id, task_index, {{ quantity() }} AS quantity,
      sum(value) FILTER (isfinite(value)) AS amount,
      greatest(max(block_count + coalesce(mix_block_count, 0)), 1) AS block_count
    FROM {{ ref('core.metrics') }} AS reading
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE {{ is_counted() }}
    GROUP BY capture_id, task_index, quantity
    HAVING bool_and(isfinite(value) IS TRUE)
  )

SELECT capture_id, kernel_id, quantity, avg(amount) AS amount, avg(block_count) AS block_count
FROM (FROM launches UNION ALL BY NAME FROM tasks) AS counted
JOIN {{ ref('derived.experiments.calls') }} AS called USING (capture_id)
WHERE (counted.task_index IS NOT DISTINCT FROM called.task_index)
  AND (counted.launch_number IS NOT DISTINCT FROM called.launch_number)
GROUP BY capture_id, kernel_id, quantity
