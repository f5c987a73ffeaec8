-- Each core's cycles against the mean of its kind, in each kernel's launch of median duration.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(top) }}
  )

SELECT kernel_name AS kernel, core, physical_core_id, block_count, cycles, cycles_to_mean_ratio
FROM {{ ref('v1.operator.occupancy') }} JOIN typical USING (launch_key, kernel_name)
WHERE physical_core_id IS NOT NULL
ORDER BY total_ns DESC, kernel, core, physical_core_id
