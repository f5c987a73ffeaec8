{% from 'macros/thresholds.sql' import threshold %}

{# The pipe whose share of the cycles a metric is, if any. #}
{% macro of_metric(metric) -%}
CASE
    WHEN regexp_full_match({{ metric }}, '(mac|vec|scalar|mte\d|fixpipe)(_exe)?_ratio')
      THEN replace(split_part({{ metric }}, '_', 1), 'mac', 'cube')
  END
{%- endmacro %}

{# For each of `keys`, the busiest pipe among rows like those of core.pipe_loads, and what that says
   bounds the work. Without the loads and the arithmetic, no pipe is known to be the busiest. #}
{% macro bounds(loads, keys) -%}
SELECT
      {{ keys }},
      max({'ratio': round(busy_ratio, 6), 'pipe': pipe, 'core': core}) AS busiest,
      round(max(busy_ratio) FILTER (pipe IN ('cube', 'vec')), 6) AS arithmetic_ratio,
      CASE
        WHEN (busiest).ratio < {{ threshold('bounding_pipe', 'busy_ratio') }} THEN 'none'
        WHEN (busiest).pipe = 'vec' THEN 'vector'
        WHEN (busiest).pipe IN ('cube', 'scalar') THEN (busiest).pipe
        ELSE 'memory'
      END AS bound_by
    FROM (
      SELECT {{ keys }}, core, pipe, sum(busy_cycles) / nullif(sum(cycles), 0) AS busy_ratio
      FROM {{ loads }}
      GROUP BY ALL
    )
    WHERE busy_ratio IS NOT NULL
    GROUP BY {{ keys }}
    HAVING bool_or(pipe = 'mte2') AND arithmetic_ratio IS NOT NULL
{%- endmacro %}

{# What a row of derived.launches.kernel_stalls waits for, in words. #}
{% macro awaited(wait) -%}
concat(
          CASE {{ wait }}.cause
            WHEN 'cross_core_flag' THEN 'cross-core '
            WHEN 'instruction_miss' THEN 'instructions to be fetched'
            WHEN 'full_queue' THEN 'room in the queue of ' || {{ wait }}.waits_for
            WHEN 'barrier' THEN 'barriers'
            WHEN 'ub_access' THEN 'the UB'
          END,
          CASE WHEN {{ wait }}.cause LIKE '%flag' THEN concat(
            CASE len({{ wait }}.flag_ids) WHEN 1 THEN 'flag' ELSE 'flags' END,
            ' ' || nullif(array_to_string({{ wait }}.flag_ids, ' and '), ''),
            CASE {{ wait }}.cause
              WHEN 'pipe_flag' THEN ' from ' || coalesce({{ wait }}.waits_for, 'other pipes')
            END
          ) END
        )
{%- endmacro %}
