-- How many of the run's captures could be experiments. It spares a job of ranks all other queries.
SELECT count(*) AS capture_count
FROM {{ ref('derived.experiments.lone_captures') }} AS lone
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
WHERE run = {{ run | literal }}
