-- Each device's hardware, counter settings and clock.
-- Grain: one row per device folder.
-- Key: capture_id, device_id.
-- Storage: stored.
{% import 'macros/clock.sql' as clock %}
WITH
  expanded_captures AS (
    SELECT DISTINCT capture_id FROM {{ ref('raw.expand_stream_spec') }} WHERE is_expanded = 1
  )

SELECT
  capture_id,
  -- The device's number on its host.
  folder.device_id,
  -- The chip's product name.
  chip.chip,
  -- The chips that share its layouts and counters.
  chip.family,
  -- The kind of task scheduler, which decides the layouts of its logs.
  chip.scheduler,
  -- The tasks that only the scheduler's own track may have: `ai_cpu`, `all`, or none.
  chip.tracked_tasks,
  -- Whether the vendor's trace has an Overlap Analysis even if the device ran no op.
  chip.has_overlap_without_ops,
  folder.rank,
  folder.start_ns,
  folder.end_ns,
  folder.rated_mhz,
  folder.cube_core_count,
  folder.vector_core_count,
  folder.cube_metric_group,
  folder.vector_metric_group,
  folder.cube_events,
  folder.vector_events,
  folder.l2_cache_events,
  -- Which of two encodings its stream and task ids have. Only the host records that.
  expanded.capture_id IS NOT NULL AS has_expanded_ids,
  {{ clock.columns(
    'folder.device_hz',
    'folder.device_anchor_tick',
    'folder.start_ns - folder.start_monotonic_ns + folder.anchor_monotonic_ns'
  ) }}
FROM {{ ref('model.folders') }} AS folder
JOIN {{ ref('data.chips') }} AS chip USING (chip_id)
LEFT JOIN expanded_captures AS expanded USING (capture_id)
WHERE folder.device_id IS NOT NULL
