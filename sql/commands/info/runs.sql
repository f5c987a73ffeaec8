-- The captures of each run, with the run that was last added to last. It reads no view, since a
-- database of another version is asked before it is upgraded.
SELECT run, list(capture_id ORDER BY load_number) AS capture_ids
FROM {{ ref('raw.captures') }}
GROUP BY run
ORDER BY max(load_number)
