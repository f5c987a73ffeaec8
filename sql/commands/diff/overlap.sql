-- How alike the two sides' work is. When most ops are called more often, or most less often, the
-- captures hold different amounts of the same work. Ops that run once only set a job up.
-- Grain: one row.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  types AS (
    SELECT op, sum(base_calls) AS base_calls, sum(new_calls) AS new_calls
    FROM {{ ref('commands.diff.ops') }}
    GROUP BY op, is_backward
  ),

  common AS (
    SELECT new_calls / base_calls AS ratio, greatest(base_calls, new_calls) > 1 AS is_repeated
    FROM types
    WHERE base_calls > 0 AND new_calls > 0
  ),

  times AS (
    SELECT
      sum(base_ns + new_ns) FILTER (status <> 'matched') / nullif(sum(base_ns + new_ns), 0)
        AS unmatched_ratio,
      -- Only then is a whole job's work added up, which reads the counters of all its kernels.
      greatest(sum(base_ns), sum(new_ns))
        >= {{ threshold('work', 'all_factor') }} * least(sum(base_ns), sum(new_ns)) AS is_leap
    FROM {{ ref('commands.diff.ops') }}
  ),

  lengths AS (
    SELECT
      count(*) AS common_count,
      CASE
        WHEN 2 * greatest(count(*) FILTER (ratio > 1.000001), count(*) FILTER (ratio < 0.999999))
          > count(*) FILTER (is_repeated) THEN median(ratio) FILTER (is_repeated)
      END AS length_ratio
    FROM common
  )

FROM lengths
CROSS JOIN times
