-- What deserves a look, and what could not be checked. Of several devices the worst speaks, unless
-- its files leave out some of its work, since another's evidence then says more. Experiments are
-- different programs, so they share a finding only if they get the same advice.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  partial AS (
    SELECT DISTINCT capture_id, is_partial FROM {{ ref('derived.totals.devices') }}
  ),

  experiments AS (
    {% if names_captures | default(true) %}
    SELECT capture_id, name AS capture, position AS capture_position
    FROM {{ ref('derived.experiments.names') }}
    {% else %}
    SELECT NULL::BIGINT AS capture_id, NULL::VARCHAR AS capture, 0 AS capture_position
    {% endif %}
  ),

  named AS (
    SELECT *, CASE WHEN capture IS NOT NULL THEN coalesce(advice, '') END AS diagnosis
    FROM {{ ref('v1.answers.findings') }}
    LEFT JOIN experiments USING (capture_id)
    WHERE {{ this.has_device() }}
      {{- ' AND capture IS NOT NULL' if only_experiments | default(false) }}
  )

SELECT
  rule, status, severity, title, subject, evidence, at_stake_ns, at_stake_ratio, advice,
  predicted_gain_ns, predicted_gain_ratio, predicted_change,
  {{ this.worker('workers', 'device_id') }} AS device,
  count(DISTINCT coalesce(worker_id, device_id))
    OVER (PARTITION BY rule, status, subject, title, diagnosis, capture) AS device_count,
  min(position) OVER alike AS first_position,
  position = first_position AS is_worst,
  capture,
  [
    sharer.name
    FOR sharer IN list_sort(list(DISTINCT {'place': capture_position, 'name': capture}) OVER alike)
    IF sharer.name IS NOT NULL
  ] AS captures
FROM named
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
LEFT JOIN partial USING (capture_id)
WINDOW alike AS (PARTITION BY rule, status, subject, title, diagnosis)
QUALIFY row_number() OVER (alike ORDER BY status = 'found' AND is_partial IS TRUE, position) = 1
ORDER BY first_position
