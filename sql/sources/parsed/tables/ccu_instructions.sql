-- The rows of `ccu_mission.csv`. A wait has a row for each rank, from the highest down. The vendor
-- fills the other kind's columns from zeros, so its waits have no start.
-- Grain: one row per instruction.
-- Key: capture_id, row_index, is_wait.
-- Needs: raw.parsed_ccu_missions.
{% import 'macros/ccu.sql' as ccu %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set TASK = 'capture_id, device_id, folder_device_id, stream_id, task_id' %}
WITH
  records AS (
    SELECT
      {{ TASK }}, loop_id, wait_id, start_ns,
      min(row_index) AS row_index,
      count(*) AS row_count,
      max(duration_ns) AS loop_ns,
      list(signal_ns ORDER BY rank) AS signals,
      max(rank) AS highest_rank
    FROM {{ parsed.rows('parsed_ccu_missions') }} AS listed
    GROUP BY {{ TASK }}, loop_id, wait_id, start_ns, row_index + {{ parsed.id('rank', ccu.PEERS) }}
  )

SELECT
  {{ TASK }}, min(row_index) AS row_index, false AS is_wait, loop_id AS instruction_id, start_ns,
  loop_ns AS duration_ns
FROM records
WHERE loop_id IS NOT NULL AND (row_count = 1 AND coalesce(wait_id, 0) = 0 OR loop_ns > 0)
  AND {{ parsed.is_span('start_ns', 'loop_ns') }}
GROUP BY ALL

UNION ALL BY NAME

SELECT
  {{ TASK }}, row_index, true AS is_wait, wait_id AS instruction_id,
  CASE WHEN loop_id IS NULL THEN {{ parsed.id('start_ns', 2 ** 62) }} END AS start_ns,
  list_max(signals) AS duration_ns,
  CASE WHEN row_count = {{ ccu.PEERS }} THEN signals END AS signals_ns,
  CASE WHEN row_count = 1 THEN highest_rank ELSE {{ ccu.last_rank('signals') }} END AS last_rank
FROM records
WHERE (row_count = {{ ccu.PEERS }} OR row_count = 1 AND loop_id IS NULL)
  AND list_max(signals) BETWEEN 0 AND {{ 2 ** 58 }}
