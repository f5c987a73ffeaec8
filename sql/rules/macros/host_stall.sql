-- Long waits for the next launch, and what the host did in the longest.
{% import 'macros/host_activity.sql' as host %}
WITH
  stalls AS MATERIALIZED (
    FROM launch_waits WHERE is_stall
  ),

  longest AS MATERIALIZED (
    SELECT
      *,
      count(*) OVER same_device AS stall_count,
      sum(duration_ns) OVER same_device AS stall_ns
    FROM stalls
    WINDOW same_device AS (PARTITION BY {{ DEVICE }})
    QUALIFY row_number() OVER (same_device ORDER BY duration_ns DESC, start_ns) = 1
  ),

  {{ host.during('longest') }}

SELECT
  {{ DEVICE }},
  stall_ns AS at_stake_ns,
  format(
    '{} took {} of the time. The longest lasted {}, from {} into the capture{}{}.',
    {{ counted('stall_count', 'stall') }}, {{ percent('stall_ns / window_ns') }},
    {{ time('duration_ns') }}, {{ time('start_ns - origin_ns') }},
    CASE
      WHEN host_call IS NOT NULL THEN ', mostly in ' || host_call
      WHEN has_calls THEN ', mostly not in any one CANN call'
      ELSE ''
    END,
    coalesce(', within ' || host_range, '')
  ) AS evidence
FROM longest
JOIN devices USING ({{ DEVICE }})
LEFT JOIN host_activity USING ({{ DEVICE }}, start_ns)
WHERE stall_ns >= window_ns * {{ threshold('idle_ratio') }}
  OR duration_ns >= {{ threshold('long_ns') }}
UNION ALL BY NAME
{{ lacking(['timeline', 'work', 'launches']) }}
