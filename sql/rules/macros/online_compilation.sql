-- Calls that compile an op, or look for a compiled one. Only the device's idle time can be saved.
WITH
  totals AS (
    SELECT
      capture_id,
      count(*) AS call_count,
      sum(end_ns - start_ns) AS call_ns,
      max(end_ns - start_ns) AS longest_ns,
      arg_max(name, (end_ns - start_ns, name)) AS name
    FROM {{ ref('sources.msprof.host.sync_and_compile_calls') }}
    WHERE is_compiling
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  name AS subject,
  least(call_ns, idle_ns) AS at_stake_ns,
  format(
    'The host spent {} in {} that can compile. The longest, {}, took {}.',
    {{ time('call_ns') }}, {{ counted('call_count', 'call') }}, name, {{ time('longest_ns') }}
  ) AS evidence
FROM totals
JOIN devices USING (capture_id)
WHERE call_count >= {{ threshold('least_count') }} OR call_ns >= {{ threshold('long_ns') }}
UNION ALL BY NAME
{{ lacking(['timeline', 'calls']) }}
