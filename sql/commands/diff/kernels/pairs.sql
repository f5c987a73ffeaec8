-- What makes the times of a kernel on the two sides unlike things.
-- Grain: one row per kernel that both sides have.
{% set ENDING = "'_[0-9a-f]{32}.*|(_[0-9]+)+$'" %}
SELECT
  kernel,
  base.kernel_name AS base_name,
  -- A name can end in a hash or a tiling key, which an edit changes.
  regexp_replace(base.kernel_name, {{ ENDING }}, '') = regexp_replace(kernel, {{ ENDING }}, '')
    AS has_same_stem,
  base.round_calls AS base_calls,
  new.round_calls AS new_calls,
  base.untimed_count + new.untimed_count AS untimed_count,
  -- A launch records no shapes. Very different times show that there were several.
  base.all_count <> new.all_count AND greatest(base.spread_ratio, new.spread_ratio) > 1.5
    AS is_other_mix,
  abs(new.core_mhz / nullif(base.core_mhz, 0) - 1) > 0.01 AS is_other_frequency
FROM (FROM {{ ref('commands.diff.kernels.times') }} WHERE side = 'base') AS base
JOIN (FROM {{ ref('commands.diff.kernels.times') }} WHERE side = 'new') AS new USING (kernel)
ORDER BY kernel
