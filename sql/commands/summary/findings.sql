-- What deserves a look, and what could not be checked. Of several devices the worst speaks, unless
-- its files leave out some of its work, since another's evidence then says more.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  partial AS (
    SELECT DISTINCT capture_id, is_partial FROM {{ ref('derived.totals.devices') }}
  )

SELECT
  rule, status, severity, title, subject, evidence, at_stake_ns, at_stake_ratio, advice,
  predicted_gain_ns, predicted_gain_ratio, predicted_change,
  {{ this.worker('workers', 'device_id') }} AS device,
  count(DISTINCT coalesce(worker_id, device_id)) OVER alike AS device_count,
  min(position) OVER alike AS first_position,
  position = first_position AS is_worst
FROM {{ ref('v1.answers.findings') }}
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
LEFT JOIN partial USING (capture_id)
WHERE {{ this.has_device() }}
WINDOW alike AS (PARTITION BY rule, status, subject, title)
QUALIFY row_number() OVER (alike ORDER BY status = 'found' AND is_partial IS TRUE, position) = 1
ORDER BY first_position
