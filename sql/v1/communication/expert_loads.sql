-- How evenly the MoE experts of each layer spread their load over the ranks. The load of a rank is
-- the time of its grouped matrix multiplications before a collective. It is compared with the load
-- of the other ranks of that collective whose captures are in the database.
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
  -- The model layer, as in `ops.layer`.
  totals.layer,
  -- The time of the layer's experts on this device, summed over all steps.
  totals.expert_ns,
  -- The mean time of the layer's experts across the compared ranks, summed over all steps.
  totals.mean_ns AS mean_expert_ns,
  -- The time that an even load would have saved. It counts only the collectives before which this
  -- device was the busiest.
  totals.lost_ns
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
