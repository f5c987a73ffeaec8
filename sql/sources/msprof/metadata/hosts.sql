-- The profiled process, with the host's clock. A device folder stands in for what host/ lacks.
-- Grain: one row per PROF_* folder.
-- Key: capture_id.
-- Storage: stored.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set FIRST_DRIVER_WITH_FLIPS = 467473 %}
WITH
  first_folders AS (
    SELECT DISTINCT ON (capture_id) *
    FROM {{ ref('sources.msprof.metadata.folders') }}
    ORDER BY capture_id, device_id NULLS FIRST
  ),

  anchors AS (
    SELECT DISTINCT ON (capture_id) capture_id, host_anchor_tick, anchor_monotonic_ns
    FROM {{ ref('sources.msprof.metadata.folders') }}
    WHERE host_anchor_tick IS NOT NULL
    ORDER BY capture_id, device_id NULLS FIRST
  ),

  clocks AS (
    SELECT
      capture_id,
      NOT folder.has_host_counter AS is_monotonic,
      CASE
        WHEN is_monotonic THEN folder.start_monotonic_ns
        ELSE anchor.host_anchor_tick
      END AS tick,
      folder.start_ns + CASE
        WHEN is_monotonic THEN 0
        ELSE anchor.anchor_monotonic_ns - folder.start_monotonic_ns
      END AS wall_ns
    FROM first_folders AS folder
    LEFT JOIN anchors AS anchor USING (capture_id)
  )

SELECT
  capture_id,
  -- The chip's product name.
  chip.chip,
  folder.hostname,
  folder.host_uid,
  folder.pid,
  folder.process_name,
  folder.profiling_level,
  folder.driver_version,
  folder.cann_version,
  folder.start_ns,
  folder.end_ns,
  folder.local_start,
  -- Whether both sides log the moments when task ids wrap.
  chip.logs_flips
    AND coalesce(folder.driver_version, 0) >= {{ FIRST_DRIVER_WITH_FLIPS }} AS has_flips,
  -- Whether a task's id has 32 bits, and is unique on its device.
  chip.scheduler = 'wide_stars' AS has_wide_ids,
  -- The enum of its devices' task types.
  chip.task_types,
  {{ ticks.columns('folder.host_hz', 'anchor.tick', 'anchor.wall_ns') }}
FROM first_folders AS folder
JOIN clocks AS anchor USING (capture_id)
JOIN {{ ref('data.chips') }} AS chip USING (chip_id)
