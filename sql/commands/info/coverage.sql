-- Each capture's coverage, over all its devices.
SELECT capture_id, measure, sum(found_count) AS found_count, sum(total_count) AS total_count
FROM {{ ref('v1.capture.coverage') }}
WHERE capture_id IN ({{ ids }})
GROUP BY capture_id, measure
ORDER BY measure
