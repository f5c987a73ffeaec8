{# What `--steps`, `--phase` and `--window` leave. `choice` is a `Choice`. #}
{% import 'macros/ranges.sql' as ranges %}

{# Of a row with a `step_id` and a `phase`. #}
{% macro has_step(choice) -%}
({{ ranges.is_within('step_id', choice.steps) }}
  {{- ' AND phase = ' ~ choice.phase | literal if choice.phase }})
{%- endmacro %}

{# The window's edges, counted from `origin_ns`. #}
{% macro from_ns(choice, origin_ns) -%}
{{ origin_ns }} + {{ (choice.window and choice.window[0]) or -(10 ** 18) }}
{%- endmacro %}

{% macro until_ns(choice, origin_ns) -%}
{% set end_ns = choice.window and choice.window[1] %}
{{ origin_ns }} + {{ 10 ** 18 if end_ns is none else end_ns }}
{%- endmacro %}

{# The rows of `name` that reach into the chosen time, with the edges of that stretch of it. #}
{% macro overlapping(name) -%}
(
  SELECT own.*, from_ns, until_ns
  FROM (SELECT *, start_ns + greatest(duration_ns, 1) AS reach_ns FROM {{ ref(name) }}) AS own
  ASOF JOIN {{ ref('commands.chosen.spans') }} AS span
    ON own.capture_id = span.capture_id AND own.device_id = span.device_id AND reach_ns > from_ns
  WHERE start_ns < until_ns
)
{%- endmacro %}

{% macro reaching(name) -%}
SELECT * EXCLUDE (reach_ns, from_ns, until_ns) FROM {{ overlapping(name) }} AS kept
{%- endmacro %}

{# The same, cut to it. #}
{% macro clipped(name) -%}
SELECT
  * EXCLUDE (reach_ns, from_ns, until_ns) REPLACE (
    greatest(start_ns, from_ns) AS start_ns,
    least(start_ns + duration_ns, until_ns) - greatest(start_ns, from_ns) AS duration_ns
  )
FROM {{ overlapping(name) }} AS kept
{%- endmacro %}

{# The rows of `name` whose task is in a chosen step, and which begin in the window. #}
{% macro launched(name, task_index, choice) -%}
SELECT own.*
FROM {{ ref(name) }} AS own
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
{% if choice.is_by_step %}
SEMI JOIN (
  FROM {{ ref('derived.steps.task_steps') }} AS placed
  SEMI JOIN {{ ref('commands.chosen.derived.steps.steps') }} AS step USING (capture_id, step_index)
) AS kept ON own.capture_id = kept.capture_id AND own.{{ task_index }} = kept.task_index
{% endif %}
WHERE own.start_ns >= {{ from_ns(choice, 'host.start_ns') }}
  AND own.start_ns < {{ until_ns(choice, 'host.start_ns') }}
{%- endmacro %}
