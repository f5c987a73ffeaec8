-- The memory paths of the kernel that took the most time, in its launch of median duration.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  )

SELECT source, target, moved_bytes, core_gib_per_s, peak_ratio
FROM {{ ref('v1.operator.memory_paths') }} JOIN typical USING (launch_key, kernel_name)
ORDER BY source, target
