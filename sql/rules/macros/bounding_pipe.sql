-- The busiest pipe of each op that takes much of the time. One that keeps the cube unit busy is as
-- it should be. At stake is the time in which the op does no arithmetic.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set SAMPLE = 5000 %}
WITH
  op_times AS (
    SELECT {{ DEVICE }}, op, sum(total_ns) AS total_ns, sum(execution_count) AS execution_count
    FROM (
      SELECT {{ DEVICE }}, op, total_ns, execution_count FROM kernel_totals WHERE is_on_cores
      UNION ALL
      SELECT {{ DEVICE }}, kernel_name, duration_ns, 1 FROM launches
    )
    GROUP BY ALL
  ),

  major_ops AS MATERIALIZED (
    SELECT op_times.*, total_ns / nullif(kernel_ns, 0) AS share
    FROM op_times
    JOIN devices USING ({{ DEVICE }})
    WHERE share >= {{ threshold('kernel_ratio') }}
  ),

  major_kinds AS (
    SELECT DISTINCT
      {{ DEVICE }}, task_kind_id, op,
      (major_ops.execution_count // {{ SAMPLE }} + 1)::BIGINT AS stride
    FROM kernel_totals
    JOIN major_ops USING ({{ DEVICE }}, op)
    WHERE is_on_cores
  ),

  -- The multiplier scatters the sample, so that it does not keep step with the job.
  sampled AS (
    SELECT device_id, op, stride, counters.*
    FROM {{ ref('sources.msprof.counters.core_counters') }} AS counters
    JOIN (
      FROM {{ ref('sources.msprof.matching.tasks') }} AS task
      JOIN major_kinds USING ({{ DEVICE }}, task_kind_id)
      WHERE (execution_index * 2654435761 >> 16) % stride = 0
    ) AS task USING (capture_id, task_index)
    WHERE cycles BETWEEN 1 AND {{ counters.most_cycles('task.duration_ns') }}
      AND has_overflowed IS NOT TRUE
  ),

  counted AS (
    SELECT
      {{ DEVICE }}, op, side,
      {% for n in counters.SLOTS %}
      sum(counter_{{ n }}::DOUBLE * stride) AS counter_{{ n }},
      {% endfor %}
      sum(cycles::DOUBLE * stride) AS cycles
    FROM sampled
    GROUP BY ALL
  ),

  pipes AS (
    SELECT
      {{ DEVICE }},
      op,
      side AS core,
      replace(split_part(metric, '_', 1), 'mac', 'cube') AS pipe,
      (
        {% for n in counters.SLOTS %}
        {{ '+ ' if n }}weight_{{ n }} * counter_{{ n }}
        {% endfor %}
      ) / cycles AS busy_ratio
    FROM counted
    JOIN {{ ref('sources.msprof.counters.metric_plans') }} AS plan USING ({{ DEVICE }}, side)
    WHERE is_available AND regexp_full_match(metric, '(mac|vec|scalar|mte\d|fixpipe)(_exe)?_ratio')
    UNION ALL
    SELECT {{ DEVICE }}, kernel_name, core, pipe, sum(busy_cycles) / nullif(sum(cycles), 0)
    FROM {{ ref('sources.msprof_op.analysis.pipe_loads') }} AS load
    JOIN launches USING (capture_id, launch_number)
    GROUP BY ALL
  ),

  bounds AS MATERIALIZED (
    SELECT
      {{ DEVICE }},
      op,
      max({'ratio': round(busy_ratio, 6), 'pipe': pipe, 'core': core}) AS busiest,
      round(max(busy_ratio) FILTER (pipe IN ('cube', 'vec')), 6) AS arithmetic_ratio
    FROM pipes
    WHERE busy_ratio IS NOT NULL
    GROUP BY ALL
    HAVING bool_or(pipe = 'mte2') AND arithmetic_ratio IS NOT NULL
  ),

  -- Where no op is major there is nothing to find, provided that pipes were counted.
  checked AS (
    SELECT {{ DEVICE }} FROM bounds
    UNION ALL
    SELECT {{ DEVICE }}
    FROM {{ ref('sources.msprof.counters.metric_plans') }} AS plan
    SEMI JOIN (
      FROM {{ ref('sources.msprof.completeness.coverage') }} WHERE measure = 'kernels_with_counters' AND found_count > 0
    ) AS coverage USING ({{ DEVICE }})
    ANTI JOIN major_ops USING ({{ DEVICE }})
    WHERE is_available AND regexp_full_match(metric, 'mte2(_exe)?_ratio')
  )

SELECT
  {{ DEVICE }},
  op AS subject,
  CASE
    WHEN busiest.ratio < {{ threshold('busy_ratio') }} THEN 'none'
    WHEN busiest.pipe = 'vec' THEN 'vector'
    WHEN busiest.pipe IN ('cube', 'scalar') THEN busiest.pipe
    ELSE 'memory'
  END AS variant,
  'info' AS severity,
  total_ns * greatest(1 - arithmetic_ratio, 0) AS at_stake_ns,
  format(
    '{} takes {} of the kernels'' time. Its busiest pipe is {}{}, at {} of the cycles{}.',
    op, {{ percent('share') }}, busiest.pipe,
    CASE busiest.core WHEN 'core' THEN '' ELSE ' on the ' || busiest.core || ' cores' END,
    {{ percent('busiest.ratio') }},
    CASE
      WHEN busiest.pipe IN ('cube', 'vec') THEN ''
      ELSE '; arithmetic takes ' || {{ percent('arithmetic_ratio') }}
    END
  ) AS evidence
FROM bounds
JOIN major_ops USING ({{ DEVICE }}, op)
WHERE variant <> 'cube'
UNION ALL BY NAME
SELECT {{ DEVICE }}, CASE WHEN has_kernels THEN 'pipes' ELSE 'kernels' END AS lack
FROM devices
ANTI JOIN checked USING ({{ DEVICE }})
