-- The captures of single launches that are the same recording as `capture_id`: all the launches of
-- one are in the other. They have no time of day, and two runs can last equally long, so the first
-- block's cycles must agree too.
WITH
  cycles AS (
    SELECT capture_id, launch_number, list(cycles ORDER BY core, sub_block_id) AS cycles
    FROM {{ ref('core.launch_blocks') }}
    WHERE block_id = 0
    GROUP BY ALL
    HAVING count(cycles) > 0
  ),

  launches AS MATERIALIZED (
    SELECT *, count(*) OVER (PARTITION BY capture_id) AS launch_count
    FROM {{ ref('core.launches') }} AS launch
    LEFT JOIN cycles USING (capture_id, launch_number)
  ),

  contained AS (
    SELECT one.capture_id, two.capture_id AS other_id
    FROM launches AS one
    JOIN launches AS two USING (name)
    WHERE (one.capture_id = {{ capture_id }}) <> (two.capture_id = {{ capture_id }})
      AND one.pid IS NOT DISTINCT FROM two.pid
      AND one.device_id IS NOT DISTINCT FROM two.device_id
      AND (one.block_dim = two.block_dim) IS NOT FALSE
      AND (one.cycles = two.cycles) IS NOT FALSE
      AND abs(one.duration_ns - two.duration_ns) <= 1 + 1e-4 * one.duration_ns
    GROUP BY one.capture_id, two.capture_id, one.launch_count
    HAVING count(DISTINCT one.launch_number) = one.launch_count
  )

SELECT DISTINCT CASE capture_id WHEN {{ capture_id }} THEN other_id ELSE capture_id END AS twin_id
FROM contained
