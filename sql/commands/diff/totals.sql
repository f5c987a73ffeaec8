-- The measures of the whole job, each as a mean over rounds and as a typical value, with errors.
-- Grain: one row per side and measure.
{% import 'commands/macros/rounding.sql' as rounding %}
{# The standard error of a median, for a median absolute deviation of 1 and a single reading. #}
{% set MEDIAN_ERROR = 1.858 %}
{# An iteration has a span of its own. That of a whole capture is a single reading. #}
{% set IS_WHOLE_SPAN = 'false' if basis.is_per_iteration else "measure = 'span'" %}
WITH
  readings AS (
    SELECT
      side, worker, stratum, weight, NULL::VARCHAR AS kernel, worker_count, span_variance,
      usual_span_ns, usual_span_variance, op_count,
      unnest([
        'step_time', 'step_period', 'span', 'op_time', 'compute_time', 'slowest_compute_time',
        'communication_time', 'copy_time'
      ]) AS measure,
      unnest([
        duration_ns, {{ 'NULL, period_ns' if basis.is_per_iteration else 'period_ns, span_ns' }},
        coalesce(op_ns, 0), coalesce(compute_ns, 0),
        CASE WHEN worker_count > 1 THEN coalesce(compute_ns, 0) END,
        coalesce(communication_ns, 0), coalesce(copy_ns, 0)
      ]) AS value_ns
    FROM {{ ref('commands.diff.rounds') }} AS round
    LEFT JOIN {{ ref('commands.diff.round_totals') }} AS total USING (side, round_key)
    LEFT JOIN {{ ref('commands.diff.spans') }} AS span USING (side, round_key)
    {% if ops %}
    UNION ALL BY NAME
    SELECT
      side, worker, stratum, weight, op AS kernel, op_count, 'chosen_op_time' AS measure,
      coalesce(op_ns, 0) AS value_ns
    FROM {{ ref('commands.diff.rounds') }} AS round
    CROSS JOIN (SELECT DISTINCT op FROM {{ ref('commands.diff.executions') }}) AS chosen
    LEFT JOIN (
      SELECT side, round_key, op, count(*) AS op_count, sum(duration_ns) AS op_ns
      FROM {{ ref('commands.diff.executions') }}
      GROUP BY ALL
    ) AS total USING (side, round_key, op)
    {% endif %}
  ),

  strata AS (
    SELECT
      side, worker, measure, kernel,
      sum(weight) AS weight,
      count(*) AS reading_count,
      avg(op_count) AS op_count,
      avg(value_ns) AS mean_ns,
      CASE
        WHEN {{ IS_WHOLE_SPAN }} THEN sqrt(avg(span_variance))
        ELSE stddev_samp(value_ns)
      END / sqrt(count(*)) AS error_ns,
      CASE WHEN {{ IS_WHOLE_SPAN }} THEN avg(usual_span_ns) ELSE median(value_ns) END AS typical_ns,
      CASE
        WHEN {{ IS_WHOLE_SPAN }} THEN sqrt(avg(usual_span_variance))
        WHEN count(*) > 2 THEN {{ MEDIAN_ERROR }} * mad(value_ns)
      END / sqrt(count(*)) AS typical_error_ns
    FROM readings
    WHERE value_ns IS NOT NULL AND ({{ basis.has_kernels }} OR measure = 'communication_time')
    GROUP BY side, worker, measure, kernel, stratum
  ),

  -- A phase with one step adds no known error.
  workers AS (
    SELECT
      side, worker, measure, kernel,
      sum(reading_count) AS reading_count,
      {% for name in ('op_count', 'mean_ns', 'typical_ns') %}
      sum({{ name }} * weight) / sum(weight) AS {{ name }},
      {% endfor %}
      {% for name in ('error_ns', 'typical_error_ns') %}
      sqrt(sum((weight * {{ name }}) ** 2)) / sum(weight) AS {{ name }},
      {% endfor %}
    FROM strata
    GROUP BY ALL
  )

SELECT
  side,
  measure AS name,
  kernel,
  -- A job is as slow as its slowest worker.
  measure IN ('step_time', 'step_period', 'span', 'slowest_compute_time') AS is_of_slowest,
  -- Workers keep pace with each other, so their errors do not cancel.
  {% for name in ('mean_ns', 'error_ns', 'typical_ns', 'typical_error_ns', 'reading_count') %}
  CASE WHEN is_of_slowest THEN arg_max({{ name }}, mean_ns) ELSE avg({{ name }}) END AS {{ name }},
  {% endfor %}
  -- How far it can be off in a parsed file, which rounds each length a little and each start more.
  CASE
    WHEN measure IN ('step_time', 'step_period', 'span') THEN {{ rounding.START_NS }}
    ELSE {{ rounding.DURATION_NS }} * max(op_count)
  END AS rounding_ns,
  avg(workers.mean_ns) AS all_workers_ns,
  avg(workers.error_ns) AS all_workers_error_ns
FROM workers
GROUP BY side, measure, kernel
