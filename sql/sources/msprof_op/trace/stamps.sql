-- The time stamps that kernels wrote, each with its launch and the block that wrote it.
-- Grain: one row per time stamp from its launch's origin on.
-- Key: capture_id, is_lccl, stream_offset.
-- Storage: temporary.
-- Needs: raw.kernel_marks or raw.lccl_marks.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set FIRST_OLD_CUBE = 50 %}
WITH
  marks AS (
    SELECT *, false AS is_lccl FROM {{ ref('raw.kernel_marks') }}
    UNION ALL BY NAME
    SELECT *, true AS is_lccl FROM {{ ref('raw.lccl_marks') }}
  ),

  records AS (
    SELECT * REPLACE ({{ blocks.tick('tick') }} AS tick) FROM marks
  ),

  origins AS (
    SELECT {{ blocks.LAUNCH }}, file_id, origin_tick, family, kernel_type, cube_block_count
    FROM {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
    JOIN {{ ref('raw.launch_files') }} AS file USING ({{ blocks.LAUNCH }})
    WHERE file.name = 'aic_timestamp.bin' AND origin_tick IS NOT NULL
  ),

  -- The launches of a range share one file. Older runtimes write no physical core.
  owned AS (
    SELECT
      records.*,
      origins.* EXCLUDE (capture_id, file_id),
      block_word >> 16 AS physical_core_id,
      is_lccl OR (
        max(physical_core_id) OVER same_launch = 0
        AND NOT (
          kernel_type = 'cube' AND cube_block_count = 1 AND block_word < {{ FIRST_OLD_CUBE }}
        )
      ) AS is_old_form
    FROM records
    ASOF JOIN origins
      ON records.capture_id = origins.capture_id
      AND records.file_id = origins.file_id
      AND records.tick >= origins.origin_tick
    WINDOW same_launch AS (PARTITION BY records.capture_id, launch_number)
  )

SELECT
  {{ blocks.LAUNCH }},
  is_lccl,
  stream_offset,
  tick,
  mark_id,
  pc,
  operation_type,
  reserved,
  -- The kind of core that wrote it.
  CASE
    WHEN is_old_form THEN CASE WHEN block_word >= {{ FIRST_OLD_CUBE }} THEN 'cube' ELSE 'vector' END
    WHEN family = 'A5' THEN CASE
      WHEN physical_core_id % 54 < 18 AND physical_core_id < 72 THEN 'cube'
      ELSE 'vector'
    END
    WHEN physical_core_id < 25 THEN 'cube'
    ELSE 'vector'
  END AS core,
  -- Its place among the launch's blocks of that kind.
  CASE
    WHEN is_old_form AND block_word >= {{ FIRST_OLD_CUBE }} THEN block_word - {{ FIRST_OLD_CUBE }}
    ELSE block_word & 65535
  END AS core_index
FROM owned
