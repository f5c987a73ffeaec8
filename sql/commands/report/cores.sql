-- Each core's cycles and arithmetic against the mean of its kind, in each kernel's launch of median
-- duration. Where the physical cores are not known, they are numbered by their blocks.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(top) }}
  ),

  cores AS (
    SELECT
      kernel_name AS kernel, total_ns, core, cycles_to_mean_ratio,
      arithmetic_cycles / nullif(avg(arithmetic_cycles) OVER same_kind, 0) AS arithmetic_ratio,
      coalesce(
        physical_core_id, row_number() OVER (same_kind ORDER BY block_id, sub_block_id) - 1
      ) AS core_id
    FROM {{ ref('v1.operator.occupancy') }} JOIN typical USING (launch_key, kernel_name)
    WINDOW same_kind AS (PARTITION BY launch_key, core)
  )

SELECT kernel, core, core_id, measure, to_mean_ratio
FROM (
  SELECT
    *,
    unnest(['cycles', 'arithmetic']) AS measure,
    unnest([cycles_to_mean_ratio, arithmetic_ratio]) AS to_mean_ratio
  FROM cores
)
WHERE to_mean_ratio IS NOT NULL
ORDER BY total_ns DESC, kernel, core, measure DESC, core_id
