-- Each device's hardware, counter settings and clock.
-- Grain: one row per device folder.
-- Key: capture_id, device_id.
-- Storage: stored.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set SIO, HCCS_SWITCH = 4, 5 %}
WITH
  captures_with_lost_spec AS (
    SELECT capture_id
    FROM {{ ref('raw.issues') }} AS issue
    ANTI JOIN {{ ref('raw.expand_stream_spec') }} AS spec USING (capture_id)
    WHERE code = 'host_missing' OR path LIKE '%expand_stream_spec%'
  ),

  expanded_captures AS (
    SELECT capture_id FROM {{ ref('raw.expand_stream_spec') }} WHERE is_expanded = 1
    UNION
    -- The other encoding sets the top bit only together with one of its two flags.
    SELECT capture_id
    FROM {{ ref('raw.stars_soc') }} AS record
    SEMI JOIN captures_with_lost_spec AS lost USING (capture_id)
    WHERE head & 63 IN {{ codes.EDGES }} AND stream_word & (32768 | 12288) = 32768
  ),

  -- An A3 has the 910B's chip id. Only links that an A2 lacks give it away.
  a3_captures AS (
    SELECT DISTINCT capture_id
    FROM (
      SELECT capture_id, link_type FROM {{ ref('raw.hccl_info') }}
      UNION ALL
      SELECT capture_id, first_link_type FROM {{ ref('raw.aicpu_task_info') }}
    )
    WHERE link_type IN ({{ SIO }}, {{ HCCS_SWITCH }})
  )

SELECT
  capture_id,
  -- The device's number on its host.
  folder.device_id,
  -- The chip's product name.
  CASE WHEN chip.chip = '910B' AND a3.capture_id IS NOT NULL THEN '910_93' ELSE chip.chip END
    AS chip,
  -- The chips that share its layouts and counters.
  chip.family,
  -- The kind of task scheduler, which decides the layouts of its logs.
  chip.scheduler,
  -- The tasks that only the scheduler's own track may have: `ai_cpu`, `all`, or none.
  chip.tracked_tasks,
  -- Whether the vendor's trace has an Overlap Analysis even if the device ran no op.
  chip.has_overlap_without_ops,
  -- What one access to its DDR moves.
  chip.ddr_access_bytes,
  -- Where all cores' samples are in one stream, those with a higher number are vector cores.
  chip.last_cube_id,
  folder.rank,
  folder.start_ns,
  folder.end_ns,
  folder.is_stopped_from_outside,
  folder.counts_chosen_kernels,
  folder.rated_mhz,
  folder.cube_core_count,
  folder.vector_core_count,
  folder.cube_metric_group,
  folder.vector_metric_group,
  folder.cube_events,
  folder.vector_events,
  folder.l2_cache_events,
  folder.tlb_events,
  -- Which of two encodings its stream and task ids have.
  expanded.capture_id IS NOT NULL AS has_expanded_ids,
  {{ ticks.columns(
    'folder.device_hz',
    'folder.device_anchor_tick',
    'folder.start_ns - folder.start_monotonic_ns + folder.anchor_monotonic_ns'
  ) }}
FROM {{ ref('sources.msprof.metadata.folders') }} AS folder
JOIN {{ ref('data.chips') }} AS chip USING (chip_id)
LEFT JOIN expanded_captures AS expanded USING (capture_id)
LEFT JOIN a3_captures AS a3 USING (capture_id)
WHERE folder.device_id IS NOT NULL
