-- How evenly the experts of each layer load the ranks. Their work is the time of the grouped
-- products before a collective, beside that of the other loaded ranks of that collective.
-- Grain: one row per device and layer that has experts.
-- Key: device_key, layer.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, layer, sum(duration_ns)::BIGINT AS expert_ns,
      round(sum(mean_ns))::BIGINT AS mean_ns, round(sum(lost_ns))::BIGINT AS lost_ns
    FROM {{ ref('derived.communication.expert_loads') }}
    GROUP BY ALL
  )

SELECT
  {{ columns.owner('owner') }},
  -- The layer, as in `ops`.
  totals.layer,
  -- The time of its experts on this device, over all steps.
  totals.expert_ns,
  -- The same on the mean rank.
  totals.mean_ns AS mean_expert_ns,
  -- What an even load would have saved, at the times when this device was the busiest.
  totals.lost_ns
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
