-- Each op's calls and time in a round of one worker, on both sides. The change in its time is split
-- into that of the added calls, at the old price, and that of the new price on all the new calls.
-- Grain: one row per op, shapes and pass.
-- Storage: temporary.
{% import 'commands/macros/changes.sql' as changes %}
{% import 'commands/macros/rounding.sql' as rounding %}
WITH
  work AS (
    {% if basis.is_by_operator %}
    -- Against a side that has no operators, the other's have not come or gone.
    SELECT *, NULL::VARCHAR AS shapes
    FROM {{ ref('commands.diff.operator_work') }}
    WHERE op IS NOT NULL AND (
      kind = 'communication'
      OR (SELECT count(*) FILTER (has_operators) = 2 FROM {{ ref('commands.diff.attribution') }})
    )
    {% else %}
    SELECT
      side, kind, op, shapes, execution.duration_ns, is_kernel, true AS is_call,
      NULL::BOOLEAN AS is_backward, weight / worker_count AS weight
    FROM {{ ref('commands.diff.executions') }} AS execution
    JOIN {{ ref('commands.diff.rounds') }} AS round USING (side, round_key)
    {% endif %}
  ),

  paired AS (
    {{ changes.paired('work', ['op', 'shapes', 'kind', 'is_backward']) }}
  ),

  changed AS (
    SELECT
      *,
      base_ns / nullif(base_calls, 0) AS base_mean_ns,
      new_ns / nullif(new_calls, 0) AS new_mean_ns,
      {{ basis.has_other_formats }} AND base_calls = new_calls
        AND abs(new_mean_ns - base_mean_ns) <= {{ rounding.DURATION_NS }} AS is_same,
      CASE WHEN is_same THEN 0 ELSE new_ns - base_ns END AS change_ns,
      CASE WHEN is_same THEN 0 ELSE coalesce(new_calls * (new_mean_ns - base_mean_ns), 0) END
        AS from_duration_ns
    FROM paired
  )

SELECT
  op, shapes, kind, is_backward, status, base_calls, new_calls, base_kernels, new_kernels,
  {% for name in ('base_mean', 'new_mean', 'base', 'new', 'change') %}
  round({{ name }}_ns, 3) + 0 AS {{ name }}_ns,
  {% endfor %}
  round(change_ns - from_duration_ns, 3) + 0 AS from_calls_ns,
  round(from_duration_ns, 3) + 0 AS from_duration_ns
FROM changed
ORDER BY abs(change_ns) DESC, base_ns DESC, op, shapes, kind, is_backward
