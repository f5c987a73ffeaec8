-- The calls that reach into the chosen time of any of their capture's devices.
WITH
  spans AS (
    SELECT
      capture_id, from_ns, max(until_ns) OVER (PARTITION BY capture_id ORDER BY from_ns) AS until_ns
    FROM {{ ref('commands.chosen.spans') }}
  )

SELECT own.*
FROM {{ ref('core.calls') }} AS own
ASOF JOIN spans ON own.capture_id = spans.capture_id AND start_ns + duration_ns > from_ns
WHERE start_ns < until_ns
