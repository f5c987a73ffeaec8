{# One row per `keys`, with both sides' calls, kernels and time. `work` has a row per execution. #}
{% macro paired(work, keys) -%}
SELECT
      {{ keys | join(', ') }},
      {% for side in ('base', 'new') %}
      -- The rounding takes out what adding up the weights left over.
      round(coalesce(sum(weight) FILTER (side = '{{ side }}' AND is_call), 0), 9)
        AS {{ side }}_calls,
      round(coalesce(sum(weight) FILTER (side = '{{ side }}' AND is_kernel), 0), 9)
        AS {{ side }}_kernels,
      coalesce(sum(duration_ns * weight) FILTER (side = '{{ side }}'), 0) AS {{ side }}_ns,
      {% endfor %}
      CASE
        WHEN bool_and(side = 'new') THEN 'new'
        WHEN bool_and(side = 'base') THEN 'vanished'
        ELSE 'matched'
      END AS status
    FROM {{ work }}
    GROUP BY {{ keys | join(', ') }}
{%- endmacro %}

{# The same, with the change, and the largest first. #}
{% macro ranked(work, keys) -%}
SELECT
  * REPLACE (round(base_ns, 3) AS base_ns, round(new_ns, 3) AS new_ns),
  round(new_ns - base_ns, 3) + 0 AS change_ns
FROM ({{ paired(work, keys) }}) AS paired
ORDER BY abs(change_ns) DESC, base_ns DESC, {{ keys | join(', ') }}
{%- endmacro %}
