-- How long each device's experts compute before a collective, beside those of the ranks that it
-- meets there. A device's being slower at all kernels is taken out.
-- Grain: one row per device and collective that follows experts.
-- Key: capture_id, device_id, team_id, match_number.
-- Scope: run.
{% import 'macros/layers.sql' as layers %}
WITH
  with_experts AS MATERIALIZED (
    SELECT capture_id, device_id
    FROM {{ ref('derived.totals.devices') }}
    WHERE list_has_all(capabilities, ['experts', 'communication'])
  ),

  layers AS (
    {{ layers.of('with_experts') }}
  ),

  experts AS (
    SELECT capture_id, device_id, step_index, start_ns, duration_ns
    FROM {{ ref('derived.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('derived.kernels.kinds') }} WHERE is_expert) AS kind
      USING (capture_id, task_kind_id)
    SEMI JOIN with_experts USING (capture_id, device_id)
  ),

  meetings AS (
    SELECT capture_id, device_id, team_id, match_number, start_ns
    FROM {{ ref('derived.communication.arrivals') }} AS arrival
    SEMI JOIN with_experts USING (capture_id, device_id)
    SEMI JOIN (FROM {{ ref('derived.communication.groups') }} WHERE NOT spans_stages) AS team
      USING (capture_id, device_id, group_id)
  ),

  rounds AS (
    SELECT
      op.capture_id, op.device_id, team_id, match_number, min(layer.layer) AS layer,
      min(op.start_ns) AS start_ns, sum(op.duration_ns)::BIGINT AS duration_ns
    FROM experts AS op
    ASOF JOIN meetings AS meeting
      ON op.capture_id = meeting.capture_id
      AND op.device_id = meeting.device_id
      AND op.start_ns < meeting.start_ns
    ASOF LEFT JOIN layers AS layer ON {{ layers.holds('layer', 'op') }}
    GROUP BY ALL
  )

SELECT
  rounds.*,
  avg(duration_ns) OVER same_round AS mean_ns,
  -- In the row of the busiest device, how much sooner all would have met with an even load.
  CASE
    WHEN row_number() OVER (
      same_round ORDER BY duration_ns / slowness DESC, capture_id, device_id
    ) = 1 THEN greatest(duration_ns / slowness - mean_ns, 0)
    ELSE 0
  END AS lost_ns
FROM rounds
JOIN {{ ref('derived.communication.workloads') }} AS work USING (capture_id, device_id)
WINDOW same_round AS (PARTITION BY team_id, match_number)
QUALIFY count(*) OVER same_round > 1
