-- What the cores were doing when they were sampled, in the kernel that took the most time.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  )

SELECT
  title,
  sum(sample_count)::BIGINT AS reason_count,
  reason_count / sum(reason_count) OVER () AS sample_ratio
FROM {{ ref('v1.operator.pc_samples') }}
JOIN typical USING (launch_key, kernel_name)
JOIN {{ ref('data.sample_reasons') }} USING (reason)
GROUP BY title
ORDER BY reason_count DESC, title
