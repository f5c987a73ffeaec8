-- What deserves a look, and what could not be checked. Of several devices, the worst speaks.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  rule, status, severity, title, subject, evidence, at_stake_ns, at_stake_ratio, advice,
  {{ this.worker('workers', 'device_id') }} AS device,
  count(DISTINCT coalesce(worker_id, device_id)) OVER alike AS device_count
FROM {{ ref('v1.answers.findings') }}
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
WHERE {{ this.owns() }}
WINDOW alike AS (PARTITION BY rule, status, subject)
QUALIFY position = min(position) OVER alike
ORDER BY position
