-- Where each pipe's time went, in each kernel's launch of median duration.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(top) }}
  )

SELECT
  kernel_name AS kernel, core, pipe, category, cause, title, waits_for, flag_id,
  cycles / pipe_cycles AS cycles_ratio,
  -- The busy counter runs on while the core waits for another, unless that is counted apart.
  (pipe, cause) = ('scalar', 'busy') AND kernel_type = 'mix' AND NOT is_simulated
  AND NOT bool_or(cause = 'cross_core_flag') OVER (PARTITION BY capture_id, launch_number)
    AS may_hide_flags
FROM {{ ref('derived.launches.stall_totals') }} AS total
JOIN typical USING (capture_id, launch_number)
JOIN (
  SELECT capture_id, launch_number, kernel_type, is_simulated FROM {{ ref('core.launches') }}
) AS launch USING (capture_id, launch_number)
JOIN {{ ref('data.stall_causes') }} AS known USING (cause, category)
WHERE is_leading
ORDER BY
  total_ns DESC, kernel, core, pipe <> 'scalar', pipe, position, cycles DESC, waits_for, flag_id
