-- The work of what is compared: a launch or call of each kernel, or else a whole iteration or step,
-- whose `kernel` is NULL. A quantity is unknown unless each of its kernels shows it.
-- Grain: one row per side, kernel and quantity that is known.
WITH
  {% if not basis.has_launches %}
  parts AS (
    SELECT side, NULL::VARCHAR AS kernel, capture_id, task_kind_id, sum(weight) AS calls
    FROM {{ ref('commands.diff.kernels.tasks') }}
    GROUP BY side, capture_id, task_kind_id
  ),
  {% elif iterations %}
  parts AS (
    SELECT side, NULL::VARCHAR AS kernel, op AS kernel_name, sum(weight) AS calls
    FROM {{ ref('commands.diff.loops.counted_calls') }}
    GROUP BY side, op
  ),
  {% else %}
  parts AS (
    SELECT side, kernel, kernel_name, 1 AS calls FROM {{ ref('commands.diff.kernels.times') }}
  ),
  {% endif %}

  sized AS (
    SELECT
      *, count(*) OVER whole AS part_count, round(sum(calls) OVER whole, 6) AS call_count
    FROM parts
    WINDOW whole AS (PARTITION BY side, kernel)
  )

SELECT
  side,
  kernel,
  quantity,
  min(method) AS method,
  call_count,
  sum(calls * amount) AS total,
  sum(calls * block_count) AS blocks,
  -- Several kernels pass results to each other, so theirs together can be as small as any one's.
  CASE WHEN call_count > 1 THEN min(amount) ELSE total END AS least_total
FROM sized
{% if basis.has_launches %}
JOIN {{ ref('commands.diff.kernels.launch_work') }} AS work USING (side, kernel_name)
{% else %}
JOIN {{ ref('commands.diff.kernels.call_work') }} AS work USING (side, capture_id, task_kind_id)
{% endif %}
GROUP BY side, kernel, quantity, part_count, call_count
HAVING count(*) = part_count AND count(DISTINCT method) = 1
