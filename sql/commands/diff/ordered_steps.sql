-- The steps, and which of them count. The first warms up. The last may be cut short by the end of
-- the capture, or hold all that the program did after its loop. Steps that are chosen by their
-- numbers or by a window all count.
-- Grain: one row per side, step and device.
-- Storage: temporary.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
{% import 'commands/macros/choice.sql' as chosen %}
WITH
  steps AS (
    FROM {{ ref('v1.device.steps') }} AS step
    SEMI JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
    WHERE task_count > 0 AND duration_ns IS NOT NULL{{ " AND source <> 'period'" if wants_span }}
  ),

  {% if basis.is_by_operator or not basis.has_copies %}
  -- A step reaches to its first and last task of any kind, and here only one side has some kinds.
  extents AS (
    SELECT side, step_key, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('commands.diff.work') }}
    GROUP BY ALL
  ),

  timed AS (
    SELECT
      steps.* REPLACE (
        coalesce(first_ns, start_ns) AS start_ns,
        coalesce(last_ns - first_ns, duration_ns) AS duration_ns
      )
    FROM steps
    LEFT JOIN extents ON steps.side = extents.side AND steps.step_key = extents.step_key
      AND source <> 'step_point'
    -- A step with none of that work is dropped, unless all are like that.
    QUALIFY first_ns IS NOT NULL OR count(first_ns) OVER (PARTITION BY steps.side, device_key) = 0
  ),
  {% else %}
  timed AS (
    FROM steps
  ),
  {% endif %}

  numbered AS (
    SELECT
      side, device_key, step_key, phase, model_id, start_ns, duration_ns,
      -- A table has the profiler's steps without their names, and a server names each its own way.
      CASE
        WHEN source = 'profiler_step' OR phase IS NOT NULL THEN source
        ELSE concat_ws(' ', source, regexp_replace(name, '[0-9]+', 'N', 'g'))
      END AS source,
      -- The last step has no pause after it, and takes the one before.
      coalesce(
        lead(start_ns) OVER in_order - start_ns,
        start_ns + duration_ns - lag(start_ns + duration_ns) OVER in_order
      ) AS period_ns,
      row_number() OVER in_order AS position,
      count(*) OVER (PARTITION BY side, device_key) AS step_count,
      {% call(choice) sides.each() %}
      {{ chosen.has_step(choice) }}
        AND offset_ns >= {{ chosen.from_ns(choice, 0) }}
        AND offset_ns + duration_ns <= {{ chosen.until_ns(choice, 0) }}
      {% endcall %} IS TRUE AS is_chosen,
      {% call(choice) sides.each() %}{{ choice.names_steps }}{% endcall %} AS is_named,
      {% if warmup is none %}
      CASE WHEN is_named THEN 0 ELSE least(1, step_count - 1) END AS warmup_count,
      {% else %}
      {{ warmup }} AS warmup_count,
      {% endif %}
      position > warmup_count
        AND (is_named OR position < step_count OR step_count = warmup_count + 1) AS is_whole
    FROM timed
    WINDOW in_order AS (PARTITION BY side, device_key ORDER BY start_ns, step_key)
  )

SELECT
  * EXCLUDE (is_chosen, is_named, is_whole),
  -- A phase that has no other step keeps the first or the last.
  is_chosen AND (
    is_whole OR {{ warmup is none }}
    AND NOT bool_or(is_chosen AND is_whole) OVER (PARTITION BY side, device_key)
  ) AS is_counted
FROM numbered
