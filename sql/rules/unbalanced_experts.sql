-- Layers whose experts load the ranks unevenly. A group has one finding, on the device of its
-- worst layer.
-- Grain: one row per device.
-- Key: capture_id, device_id, lack.
-- Scope: run.
-- Applies: experts, communication.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set MOST_LAYERS = 3 %}
WITH
  loads AS MATERIALIZED (
    FROM {{ ref('derived.communication.expert_loads') }}
  ),

  layers AS (
    SELECT
      team_id, layer, capture_id, device_id, rank,
      sum(lost_ns) AS layer_ns,
      sum(duration_ns) / sum(mean_ns) AS load_ratio
    FROM loads
    JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
    WHERE lost_ns > 0
    GROUP BY ALL
  ),

  teams AS (
    SELECT
      unnest(arg_max(struct_pack(capture_id, device_id), (layer_ns, -rank))),
      sum(layer_ns) AS lost_ns,
      list(format(
        'in {}, {} has {:.1f} times the mean load', coalesce('layer ' || layer, 'a layer'),
        coalesce('rank ' || rank, 'device ' || device_id), load_ratio
      ) ORDER BY layer_ns DESC, layer, rank)[:{{ MOST_LAYERS }}] AS worst
    FROM layers
    GROUP BY team_id
  )

SELECT
  capture_id, device_id,
  sum(lost_ns) AS at_stake_ns,
  format(
    'The ranks spend {} of the time waiting for the experts on the busiest rank. The imbalance '
      || 'costs the most in these layers: {}.',
    {{ wording.percent('sum(lost_ns) / window_ns') }},
    array_to_string(arg_max(worst, lost_ns), '; ')
  ) AS evidence
FROM teams
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
GROUP BY capture_id, device_id, window_ns
HAVING at_stake_ns >= window_ns * {{ threshold('unbalanced_experts', 'time_ratio') }}
UNION ALL BY NAME
SELECT capture_id, device_id, 'peers' AS lack
FROM {{ ref('derived.totals.devices') }} AS device
ANTI JOIN loads USING (capture_id, device_id)
