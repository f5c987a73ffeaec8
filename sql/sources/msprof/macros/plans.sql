{# How each metric follows from a device's counter slots. #}
{% import 'macros/pipes.sql' as pipes %}
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set side = 'capture_id, device_id, side' %}

{# The rest of a query, after its CTE `sides`. `choice` is the clause that picks each side's rows of
   data/counter_metrics.csv. Events that no known group explains are given as raw counts. #}
{% macro of_sides(choice) -%}
slots AS (
    SELECT {{ side }}, event, min(slot) AS slot
    FROM (
      SELECT {{ side }},
      {{ counters.slots('events') }}
      FROM sides
    )
    WHERE event IS NOT NULL AND slot < {{ counters.SLOTS | length }}
    GROUP BY ALL
  ),

  known AS (
    SELECT *, unnest(string_split(families, ' ')) AS family FROM {{ ref('data.counter_metrics') }}
  ),

  metrics AS (
    SELECT
      {{ side }}, metric.position, metric.metric, metric.formula, metric.terms,
      metric.divisor_event::INTEGER AS divisor_event,
      CASE metric.formula WHEN 'utilization' THEN '' ELSE prefix END || metric.header AS header,
      (family IS DISTINCT FROM metric.unmeasured_on) AS is_measured
    FROM sides
    JOIN known AS metric USING (family, metric_group)
    {{ choice }}
    UNION ALL
    SELECT
      {{ side }}, slot + 1, printf('r%x', event), 'count', event::VARCHAR, NULL,
      prefix || printf('r%x', event), true
    FROM sides
    JOIN slots USING ({{ side }})
    ANTI JOIN known AS metric USING (family, metric_group)
    UNION ALL
    SELECT {{ side }}, -1, 'core_time', 'core_time', NULL, NULL, time_header, true FROM sides
    UNION ALL
    SELECT {{ side }}, 0, 'total_cycles', 'cycles', NULL, NULL, prefix || 'total_cycles', true
    FROM sides
  ),

  -- A term is `event` or `event*factor`.
  terms AS (
    SELECT
      {{ side }},
      position,
      split_part(term, '*', 1)::INTEGER AS event,
      coalesce(nullif(split_part(term, '*', 2), '')::DOUBLE, 1) AS factor
    FROM (SELECT *, unnest(string_split(terms, ' ')) AS term FROM metrics)
  ),

  weights AS (
    SELECT
      {{ side }},
      position,
      {% for n in counters.SLOTS %}
      -- What a count in slot {{ n }} adds to the metric's sum.
      coalesce(sum(factor) FILTER (slot = {{ n }}), 0) AS weight_{{ n }},
      {% endfor %}
      count(slot) = count(*) AS has_all_events
    FROM terms
    LEFT JOIN slots USING ({{ side }}, event)
    GROUP BY ALL
  )

SELECT
  metrics.capture_id,
  metrics.device_id,
  -- The kind of core: `cube` or `vector`, or `core` on a chip with one kind.
  metrics.side,
  -- The order of the sides in op_summary.
  sides.side_position,
  -- The order of a side's metrics in op_summary.
  metrics.position,
  -- The metric's name.
  metrics.metric,
  -- The pipe whose share of the cycles it is, if any.
  {{ pipes.of_metric('metrics.metric') }} AS pipe,
  -- Its column in op_summary.
  metrics.header,
  -- Its formula, a row of data/metric_formulas.csv.
  metrics.formula,
  -- The unit of the formula's result.
  formula.unit,
  -- Cores of this kind on the device.
  sides.core_count,
  -- Whether the chip counts it and every event that it needs was collected.
  metrics.is_measured
    AND coalesce(weights.has_all_events, true)
    AND (metrics.divisor_event IS NULL OR divisor.slot IS NOT NULL) AS is_available,
  -- The slot that a rate is divided by.
  divisor.slot AS divisor_slot,
  weights.* EXCLUDE ({{ side }}, position, has_all_events)
FROM metrics
JOIN sides USING ({{ side }})
JOIN {{ ref('data.metric_formulas') }} AS formula USING (formula)
LEFT JOIN weights USING ({{ side }}, position)
LEFT JOIN (SELECT * EXCLUDE (event), event AS divisor_event FROM slots) AS divisor
  USING ({{ side }}, divisor_event)
{%- endmacro %}
