-- What the runtime reported putting on an NPU's streams: tasks, and flips of their ids.
-- Grain: one row per task_track record.
-- Key: capture_id, track_index.
-- Storage: temporary.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set WITH_LAUNCH_SIZES = 40 %}
WITH
  task_types AS (
    SELECT
      *,
      starts_with(runtime_type, 'KERNEL') OR runtime_type IN ('STARS_COMMON', 'FFTS_PLUS')
        AS is_launch,
      -- The others' launch sizes are those of the thread's last such kernel, or have another form.
      runtime_type IN ('KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV')
        AS has_sizes
    FROM {{ ref('sources.msprof.metadata.runtime_types') }}
  )

SELECT
  track.capture_id,
  -- The record's position among the capture's task_track records.
  track.stream_offset // 64 AS track_index,
  track.thread_id,
  track.tick,
  -- The device that the task was sent to.
  track.device_word::INTEGER AS device_id,
  track.stream_id::INTEGER AS stream_id,
  -- A 950's ids do not wrap, and take the flip number's place too.
  track.task_id + CASE
    WHEN host.has_wide_ids THEN track.flip_number::BIGINT << 16
    ELSE 0
  END AS task_id,
  track.flip_number,
  track.task_type,
  track.kernel_name_hash,
  -- Whether the record marks a wrap or a destroyed stream, and is no task.
  (names.runtime_type IS NOT DISTINCT FROM 'FLIP_TASK') AS is_flip,
  -- Whether it outlives the recording, as a graph's task does.
  file.path LIKE '%/unaging.%' AS is_unaging,
  -- Whether the task is a copy.
  (names.runtime_type IS NOT DISTINCT FROM 'MEMCPY_ASYNC') AS is_copy,
  -- Whether the task is of a type that runs an op.
  coalesce(names.is_launch, false) AS is_launch,
  -- Blocks launched, where the runtime says so itself.
  CASE
    WHEN track.data_length = {{ WITH_LAUNCH_SIZES }} AND names.has_sizes THEN track.block_count
  END AS track_block_count,
  -- Blocks on the other kind of core for each of those.
  CASE WHEN track_block_count IS NOT NULL THEN track.launch_flags & 7 END AS track_mix_ratio
FROM {{ ref('raw.task_track') }} AS track
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
LEFT JOIN task_types AS names USING (capture_id, task_type)
WHERE track.device_word >> 12 = 0
  AND names.runtime_type IS DISTINCT FROM 'MAINTENANCE'
  AND NOT (host.has_wide_ids AND is_flip)
  AND {{ ticks.is_plausible('track.tick', 'host') }}
