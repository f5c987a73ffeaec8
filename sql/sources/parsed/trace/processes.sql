-- The processes that the trace names. The vendor packs the program's id, a sort index and the
-- device into a `pid`. Older releases did not, so there the device is unknown.
-- Grain: one row per process.
-- Key: capture_id, pid.
-- Storage: temporary.
-- Needs: raw.parsed_events.
WITH
  described AS (
    SELECT
      capture_id,
      pid,
      min(value) FILTER (name = 'process_name') AS process_name,
      min(value) FILTER (name = 'process_labels') AS label,
      TRY_CAST(min(value) FILTER (name = 'process_sort_index') AS BIGINT) AS sort_index,
      TRY_CAST(pid AS BIGINT) AS number
    FROM {{ ref('sources.parsed.trace.metadata') }}
    WHERE starts_with(name, 'process_')
    GROUP BY capture_id, pid
  )

SELECT
  capture_id,
  pid,
  process_name AS name,
  CASE
    WHEN process_name IN ('Ascend Hardware', 'Task Scheduler') THEN 'tasks'
    WHEN process_name IN ('Communication', 'HCCL') THEN 'communication'
    WHEN process_name IS NOT NULL THEN 'other'
  END AS role,
  -- One process in 32 would fit by chance, so all of CANN's must.
  CASE
    WHEN number >> 5 & 31 = sort_index AND bool_and(number >> 5 & 31 = sort_index)
      FILTER (role <> 'other' OR process_name IN ('CANN', 'Overlap Analysis'))
      OVER (PARTITION BY capture_id) IS NOT FALSE
      THEN number >> 10
  END AS program_id,
  coalesce(
    TRY_CAST(regexp_extract(label, '^NPU (\d{1,4})$', 1) AS INTEGER),
    CASE WHEN label = 'NPU' AND program_id IS NOT NULL THEN nullif(number & 31, 31) END::INTEGER
  ) AS device_id
FROM described
