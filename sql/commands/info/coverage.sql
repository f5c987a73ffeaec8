-- A capture's coverage, over all its devices.
SELECT measure, sum(found_count) AS found_count, sum(total_count) AS total_count
FROM {{ ref('v1.capture.coverage') }}
WHERE capture_id = {{ capture_id }}
GROUP BY measure
ORDER BY measure
