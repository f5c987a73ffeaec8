-- The time of each pipe of a block, split so that it adds up to the block's cycles.
-- Grain: one row per block, core, pipe and counted state. Two of those can have one cause.
-- Key: none.
-- Needs: core.block_cycles.
{% set PIPE = 'capture_id, launch_number, block_id, core, sub_block_id, pipe' %}
{% set CONFLICTS = table('stall_causes') | selectattr('category', 'eq', 'conflict')
  | map(attribute='cause') | list %}
{% macro total(condition) -%}
coalesce(list_sum([stall.cycles FOR stall IN stalls IF {{ condition }}]), 0)
{%- endmacro %}
WITH
  counted AS (
    SELECT
      {{ PIPE }}, is_chosen, core_cycles,
      CASE WHEN busy_cycles >= 0 THEN busy_cycles END AS busy,
      issuing_cycles AS issuing,
      [stall FOR stall IN stalls IF stall.cycles > 0] AS stalls
    FROM {{ ref('core.block_cycles') }}
    WHERE core_cycles > 0
  ),

  -- The counts come from several runs, so one can exceed the cycles, but not by twice.
  sums AS (
    SELECT
      *,
      {{ total("stall.cause = 'cross_core_flag' AND pipe = 'scalar'") }} AS busy_waiting,
      {{ total('stall.cause IN ' ~ CONFLICTS) }} AS conflicts,
      {{ total('true') }} - conflicts AS waits
    FROM counted
    WHERE greatest(busy, issuing, list_max([stall.cycles FOR stall IN stalls])) <= 2 * core_cycles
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
