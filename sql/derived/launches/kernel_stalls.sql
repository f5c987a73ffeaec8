-- What held up a kernel's cores over all its launches: the largest stall of each cause.
-- Grain: one row per device, kernel that was measured alone, and cause.
-- Key: capture_id, device_id, op, cause.
{% import 'macros/devices.sql' as devices %}
{% set KERNEL = 'capture_id, device_id, op' %}
{% set MOST_NAMED, LEAST_NAMED_RATIO = 3, 0.1 %}
WITH
  parts AS (
    SELECT
      capture_id, coalesce(device_id, {{ devices.NONE }}) AS device_id, kernel_name AS op, core,
      pipe, cause, category, waits_for, flag_id, sum(cycles) AS cycles
    FROM {{ ref('derived.launches.stall_totals') }} AS total
    JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
    WHERE is_leading
    GROUP BY ALL
  ),

  causes AS (
    SELECT
      {{ KERNEL }}, core, pipe, cause, category,
      sum(cycles) AS cause_cycles,
      cause_cycles / sum(cause_cycles) OVER (PARTITION BY {{ KERNEL }}, core, pipe) AS stall_ratio,
      list({'cycles': cycles, 'waits_for': waits_for, 'flag_id': flag_id}
        ORDER BY cycles DESC, waits_for, flag_id) AS parts
    FROM parts
    GROUP BY {{ KERNEL }}, core, pipe, cause, category
  )

SELECT
  {{ KERNEL }}, core, pipe, cause, category, stall_ratio,
  parts[1].waits_for AS waits_for,
  [
    part.flag_id FOR part IN parts[:{{ MOST_NAMED }}]
    IF part.cycles >= {{ LEAST_NAMED_RATIO }} * cause_cycles AND part.flag_id IS NOT NULL
    AND (part.waits_for IS NOT DISTINCT FROM parts[1].waits_for)
  ] AS flag_ids
FROM causes
-- The other pipes wait whenever they have no work, so only the scalar unit's waiting tells why.
WHERE pipe = 'scalar' OR cause IN ('cross_core_flag', 'bank_conflict')
QUALIFY row_number() OVER (PARTITION BY {{ KERNEL }}, cause ORDER BY stall_ratio DESC, core, pipe)
  = 1
