-- How long each rank kept the others waiting in collectives, and how long it waited itself.
SELECT rank, delay_ns, wait_ns, transfer_ns, is_slow
FROM {{ ref('v1.slow_ranks') }}
WHERE run = {{ run | literal }} AND is_slow IS NOT NULL
ORDER BY rank
