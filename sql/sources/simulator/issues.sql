-- What the simulator's files lack.
-- Into: core.issues.
-- Needs: raw.simulator_launches.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  cores AS (
    FROM {{ ref('sources.simulator.cores') }}
  ),

  logs AS (
    SELECT capture_id, timeline_id, count(DISTINCT is_end) = 1 AS is_half
    FROM {{ ref('sources.simulator.logs.parts') }}
    WHERE line_count > 0
    GROUP BY ALL
  ),

  counted AS (
    SELECT capture_id, 'logs_uneven' AS code, count(*) AS record_count
    FROM logs
    LEFT JOIN cores USING (capture_id, timeline_id)
    WHERE is_half OR is_uneven
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'timeline_short', count(*)
    FROM cores
    WHERE is_short AND NOT is_uneven
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'cores_without_timeline', count(DISTINCT (launch_number, core_name))
    FROM {{ ref('sources.simulator.stated_instructions') }} AS stated
    ANTI JOIN cores USING ({{ instructions.LAUNCH }}, core_name)
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'instructions_unplaced', count(*)
    FROM {{ ref('raw.simulator_instructions') }}
    WHERE {{ instructions.address('address') }} IS NULL OR execution_count IS NULL
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'nothing_simulated', count(*)
    FROM {{ ref('core.launches') }}
    WHERE kernel_type IS NULL
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'no_launch_chosen', count(*)
    FROM {{ ref('raw.simulator_launches') }} AS listed
    ANTI JOIN {{ ref('core.launches') }} AS launch USING (capture_id)
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'frequency_assumed', count(*)
    FROM {{ ref('core.launch_assumptions') }}
    WHERE is_doubtful
    GROUP BY capture_id
  )

SELECT capture_id, severity, code, record_count, format('{:,} {}', record_count, message) AS message
FROM counted
JOIN {{ ref('data.issue_codes') }} AS known USING (code)
