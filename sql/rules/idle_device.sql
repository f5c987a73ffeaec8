-- Idle time that is not a wait for a launch: with work queued, or within a graph.
-- Grain: one row per device and cause.
-- Key: capture_id, device_id, variant.
-- Applies: timeline.
-- Requires: work.
{% import 'macros/idle.sql' as idle %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set CAUSES = ['dispatch', 'device_wait', 'graph_replay'] %}
WITH
  major AS MATERIALIZED (
    SELECT capture_id, device_id, cause, sum(duration_ns)::BIGINT AS cause_ns, window_ns
    FROM {{ ref('derived.totals.idle_causes') }} AS idle
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    WHERE cause IN {{ CAUSES }}
    GROUP BY ALL
    HAVING cause_ns >= window_ns * {{ threshold('idle_device', 'idle_ratio') }}
  ),

  longest AS MATERIALIZED (
    SELECT
      capture_id, device_id, cause, count(*) AS gap_count,
      unnest(max(struct_pack(gap.duration_ns, start_ns, end_ns, next_index)))
    FROM {{ ref('derived.timeline.idle_gaps') }} AS gap
    SEMI JOIN major USING (capture_id, device_id, cause)
    GROUP BY capture_id, device_id, cause
  ),

  host_activity AS (
    {{ idle.host_activity("(FROM longest WHERE cause = 'device_wait')") }}
  )

SELECT
  capture_id, device_id,
  cause AS variant,
  cause_ns AS at_stake_ns,
  format(
    '{} took {} of the time. The longest gap started {} into the capture and lasted {}.{}',
    {{ wording.counted('gap_count', 'idle gap') }},
    {{ wording.percent('cause_ns / major.window_ns') }},
    {{ wording.time('start_ns - origin_ns') }}, {{ wording.time('duration_ns') }},
    coalesce(' During this gap, the host was in ' || coalesce(host_call, host_range) || '.', '')
  ) AS evidence
FROM major
JOIN longest USING (capture_id, device_id, cause)
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN host_activity USING (capture_id, device_id, start_ns)
