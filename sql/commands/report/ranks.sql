-- How long each rank kept the others waiting by being slower, and how long it waited itself.
{% import 'macros/ranges.sql' as ranges %}
SELECT worker AS device, delay_ns, known_wait_ns AS wait_ns, is_slow
FROM {{ ref('derived.communication.rank_delays') }}
WHERE run = {{ run | literal }} AND job_number = {{ job or 1 }} AND is_slow IS NOT NULL
  AND {{ ranges.is_within('rank', ranks) }}
ORDER BY rank, worker
