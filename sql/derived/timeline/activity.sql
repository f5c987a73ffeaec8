-- One sweep over what each device was doing. The trace, the breakdown and the gaps all read it.
-- Grain: one row per stretch in which no work and no step begins or ends.
-- Key: capture_id, device_id, start_ns.
-- Storage: stored.
-- Needs: core.tasks.
{# A running sum is the costly part of a sweep, so one sum counts every kind of work, each in 31
   bits of its own. A capture has fewer tasks than that. #}
{% set KINDS, BITS = ['op', 'communication', 'copy', 'unnamed'], 31 %}
{% set REPLAY, SLICE = 1, 2 ** BITS %}
{% macro has(total, kind) -%}
({{ total }} >> {{ BITS * KINDS.index(kind) }}) & {{ 2 ** BITS - 1 }} > 0
{%- endmacro %}
WITH
  windows AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns, max(end_ns) AS last_ns
    FROM {{ ref('derived.timeline.work') }}
    GROUP BY ALL
  ),

  -- The trace's lanes reach further than the work.
  traced_spans AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE extends_overlap) AS kind
      USING (capture_id, task_kind_id)
    GROUP BY ALL
  ),

  spans AS (
    SELECT capture_id, device_id, min(first_ns) AS start_ns, max(last_ns) AS end_ns
    FROM (FROM traced_spans UNION ALL FROM windows) AS span
    ANTI JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
    GROUP BY ALL
  ),

  -- A second sum counts the open replays, and above them the slice: 1 in the window and, since
  -- steps do not overlap, 2 more than its index in a step.
  intervals AS (
    SELECT * EXCLUDE (replay_number, model_id)
    FROM {{ ref('derived.timeline.work') }}
    UNION ALL BY NAME
    SELECT *, {{ REPLAY }} AS setting FROM {{ ref('derived.timeline.replays') }}
    UNION ALL BY NAME
    SELECT capture_id, device_id, first_ns AS start_ns, last_ns AS end_ns, {{ SLICE }} AS setting
    FROM windows
    UNION ALL BY NAME
    SELECT
      capture_id, device_id, greatest(start_ns, first_ns) AS start_ns,
      least(end_ns, last_ns) AS end_ns, (step_index + 1) * {{ SLICE }} AS setting
    FROM {{ ref('derived.timeline.step_slices') }} AS step
    JOIN windows USING (capture_id, device_id)
    WHERE step.start_ns < last_ns AND step.end_ns > first_ns
    UNION ALL BY NAME
    FROM spans
  ),

  edges AS (
    SELECT
      * EXCLUDE (start_ns, end_ns), unnest([start_ns, end_ns]) AS at_ns, unnest([1, -1]) AS delta
    FROM intervals
    ANTI JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
  ),

  -- The first edge of an instant closes a stretch. It is a start of work if there is one, and then
  -- rather one whose launch is known.
  stretches AS (
    SELECT
      capture_id, device_id, at_ns, task_index, task_kind_id, step_index, queued_ns,
      lag(at_ns) OVER sweep AS since_ns,
      CASE kind
        {% for kind in KINDS %}
        {% set weight = 2 ** (BITS * loop.index0) %}
        WHEN '{{ kind }}' THEN CASE delta WHEN 1 THEN {{ weight }} ELSE -{{ weight }} END
        {% endfor %}
        ELSE 0
      END::HUGEINT AS weight_change,
      coalesce(setting, 0) * delta AS setting_change,
      sum(weight_change) OVER sweep - weight_change AS open_weight,
      (sum(setting_change) OVER sweep)::BIGINT - setting_change AS open_setting,
      {% for column in 'at_ns', 'task_index', 'task_kind_id' %}
      lag(
        CASE WHEN delta < 0 AND kind IS NOT NULL THEN coalesce({{ column }}, -1) END IGNORE NULLS
      ) OVER sweep AS ended_{{ column }},
      {% endfor %}
      open_weight = 0 AND delta > 0 AND task_index IS NOT NULL AND ended_at_ns IS NOT NULL
        AS closes_gap
    FROM edges
    WINDOW sweep AS (
      PARTITION BY capture_id, device_id
      ORDER BY at_ns, delta * -2 * (task_index IS NOT NULL)::INTEGER + (queued_ns IS NULL)::INTEGER,
        task_index
      ROWS UNBOUNDED PRECEDING
    )
  )

SELECT
  capture_id,
  device_id,
  -- When the stretch began.
  since_ns AS start_ns,
  -- How long it lasted; NULL in the row that closes the device's span.
  at_ns - since_ns AS duration_ns,
  -- Whether an op was computing.
  {{ has('open_weight', 'op') }} AS is_computing,
  -- Whether a communication op was running.
  {{ has('open_weight', 'communication') }} AS is_communicating,
  -- Whether a copy was running.
  {{ has('open_weight', 'copy') }} AS is_copying,
  -- Whether a kernel was running that is no known op.
  {{ has('open_weight', 'unnamed') }} AS is_running_unnamed,
  -- Whether a graph had begun and not yet ended.
  open_setting % {{ SLICE }} > 0 AS is_in_replay,
  -- Whether it lies between the device's first work and its last.
  open_setting >= {{ SLICE }} AS is_in_window,
  -- The step whose share of the time it is in.
  CASE WHEN open_setting >= {{ 2 * SLICE }} THEN open_setting // {{ SLICE }} - 2 END AS step_index,
  -- If work ends a gap with it: the whole gap's length, and the work before and after.
  {% for name, value in {
    'gap_ns': 'at_ns - ended_at_ns',
    'previous_index': 'ended_task_index',
    'previous_task_kind_id': 'nullif(ended_task_kind_id, -1)',
    'next_index': 'task_index',
    'next_task_kind_id': 'task_kind_id',
    'next_step_index': 'stretch.step_index',
    'next_queued_ns': 'queued_ns',
  }.items() %}
  CASE WHEN closes_gap THEN {{ value }} END AS {{ name }},
  {% endfor %}
FROM stretches AS stretch
WHERE at_ns > since_ns
UNION ALL BY NAME
SELECT
  capture_id, device_id, end_ns AS start_ns, false AS is_computing, false AS is_communicating,
  false AS is_in_window
FROM spans
