-- The time of each pipe of a block, split so that it adds up to the block's cycles.
-- Grain: one row per block, core, pipe and cause.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, pipe, cause, waits_for, flag_id.
-- Needs: core.block_cycles.
{% set PIPE = 'capture_id, launch_number, block_id, core, sub_block_id, pipe' %}
WITH
  counted AS (
    FROM {{ ref('core.block_cycles') }} AS counted
    JOIN (SELECT cause, category FROM {{ ref('data.stall_causes') }}) AS known USING (cause)
    WHERE core_cycles > 0 AND cycles >= 0
  ),

  -- The counts come from several runs, so one can exceed the cycles, but not by twice.
  sums AS (
    SELECT
      {{ PIPE }}, is_chosen, core_cycles,
      sum(cycles) FILTER (cause = 'busy') AS busy,
      sum(cycles) FILTER (cause = 'issuing') AS issuing,
      coalesce(sum(cycles) FILTER (cause = 'cross_core_flag' AND pipe = 'scalar'), 0)
        AS busy_waiting,
      coalesce(sum(cycles) FILTER (category = 'conflict'), 0) AS conflicts,
      coalesce(sum(cycles) FILTER (category = 'wait'), 0) AS waits,
      list({'cause': cause, 'waits_for': waits_for, 'flag_id': flag_id, 'cycles': cycles})
        FILTER (category <> 'work') AS stalls
    FROM counted
    GROUP BY ALL
    HAVING max(cycles) <= 2 * core_cycles
  ),

  -- A pipe can wait while its earlier work is still in flight. That counts as work. But a scalar
  -- unit does one thing at a time, so where its issuing is known, its waits come before the rest.
  fitted AS (
    SELECT
      *,
      least(busy - busy_waiting, CASE WHEN issuing IS NOT NULL THEN core_cycles - waits END)
        AS active,
      greatest(CASE WHEN busy IS NULL THEN conflicts ELSE active END, issuing, 0) AS counted_work,
      least(counted_work, core_cycles) AS work,
      least(conflicts, work) AS conflict,
      least(waits, core_cycles - work) AS waiting,
      CASE WHEN issuing IS NOT NULL THEN least(issuing, work) END AS issued
    FROM sums
  ),

  parts AS (
    SELECT
      {{ PIPE }}, is_chosen, core_cycles, waiting, waits, conflict, conflicts,
      coalesce(busy, issuing) IS NOT NULL AS is_work_known,
      unnest(coalesce(stalls, []) || [
        {% for cause, cycles in {
          'busy': 'CASE WHEN issued IS NULL THEN work - conflict END',
          'issuing': 'issued',
          'latency': 'work - issued',
          'other': 'core_cycles - work - waiting',
        }.items() %}
        {
          'cause': '{{ cause }}', 'waits_for': NULL, 'flag_id': NULL, 'cycles': {{ cycles }}
        }{{ ',' if not loop.last }}
        {% endfor %}
      ], recursive := true)
    FROM fitted
  )

SELECT
  {{ PIPE }}, is_chosen, core_cycles, is_work_known, cause, category, waits_for, flag_id,
  parts.cycles * CASE category
    WHEN 'wait' THEN waiting / waits
    WHEN 'conflict' THEN conflict / conflicts
    ELSE 1
  END AS cycles
FROM parts
JOIN {{ ref('data.stall_causes') }} AS known USING (cause)
WHERE parts.cycles > 0
  AND CASE category WHEN 'wait' THEN waiting WHEN 'conflict' THEN conflict ELSE 1 END > 0
