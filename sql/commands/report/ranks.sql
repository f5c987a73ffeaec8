-- How long each rank kept the others waiting in collectives, and how long it waited itself.
SELECT worker AS device, delay_ns, wait_ns, transfer_ns, is_slow
FROM {{ ref('derived.communication.rank_delays') }}
WHERE run = {{ run | literal }} AND job_number = {{ job or 1 }} AND is_slow IS NOT NULL
ORDER BY rank, worker
