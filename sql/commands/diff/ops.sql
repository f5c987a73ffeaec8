-- Each op's calls and time in a round of one worker, on both sides. The change in its time is split
-- into that of the added calls, at the old price, and that of the new price on all the new calls.
-- Grain: one row per op and shapes.
-- Storage: temporary.
WITH
  sides AS (
    SELECT
      side, kind, op, shapes,
      -- The rounding takes out what adding up the weights left over.
      round(sum(weight / worker_count), 9) AS calls,
      sum(execution.duration_ns * weight / worker_count) AS total_ns
    FROM {{ ref('commands.diff.executions') }} AS execution
    JOIN {{ ref('commands.diff.rounds') }} AS round USING (side, round_key)
    GROUP BY ALL
  ),

  paired AS (
    SELECT
      kind, op, shapes,
      {% for side in ('base', 'new') %}
      coalesce(max(calls) FILTER (side = '{{ side }}'), 0) AS {{ side }}_calls,
      coalesce(max(total_ns) FILTER (side = '{{ side }}'), 0) AS {{ side }}_ns,
      {{ side }}_ns / nullif({{ side }}_calls, 0) AS {{ side }}_mean_ns,
      {% endfor %}
      new_ns - base_ns AS change_ns,
      coalesce(new_calls * (new_mean_ns - base_mean_ns), 0) AS from_duration_ns
    FROM sides
    GROUP BY kind, op, shapes
  )

SELECT
  op,
  shapes,
  kind,
  CASE WHEN base_calls = 0 THEN 'new' WHEN new_calls = 0 THEN 'vanished' ELSE 'matched' END
    AS status,
  base_calls,
  new_calls,
  {% for name in ('base_mean', 'new_mean', 'base', 'new', 'change') %}
  round({{ name }}_ns, 3) + 0 AS {{ name }}_ns,
  {% endfor %}
  round(change_ns - from_duration_ns, 3) + 0 AS from_calls_ns,
  round(from_duration_ns, 3) + 0 AS from_duration_ns
FROM paired
ORDER BY abs(change_ns) DESC, base_ns DESC, op, shapes, kind
