-- The metrics of each sampled core, over the whole capture.
-- Into: core.core_metrics.
-- Needs: sources.msprof.samples.cores.counts.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set OF_TASKS = ['core_time', 'time', 'utilization'] %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, is_vector, core_id, rated_mhz AS mhz,
      {% for n in counters.SLOTS %}
      sum(counter_{{ n }})::DOUBLE AS counter_{{ n }},
      {% endfor %}
      sum(cycles)::DOUBLE AS cycles
    FROM {{ ref('sources.msprof.samples.cores.counts') }}
    GROUP BY capture_id, device_id, is_vector, core_id, rated_mhz
  ),

  operands AS (
    SELECT
      capture_id, device_id, side, core_id, metric, unit, cycles, mhz,
      CASE WHEN is_available THEN formula END AS known_formula,
      {{ counters.weighted('plan', 'totals') }} AS weighted,
      {{ counters.in_slot('totals', 'plan.divisor_slot') }} AS divisor
    FROM totals
    JOIN (
      SELECT *, side = 'vector' AS is_vector FROM {{ ref('sources.msprof.samples.cores.plans') }}
    ) AS plan USING (capture_id, device_id, is_vector)
    WHERE formula NOT IN {{ OF_TASKS }}
  )

SELECT
  capture_id, device_id, side AS core, core_id, metric, unit,
  CASE known_formula
    {% for row in table('metric_formulas') if row.formula not in OF_TASKS %}
    WHEN '{{ row.formula }}' THEN {{ row.definition }}
    {% endfor %}
  END AS value
FROM operands
