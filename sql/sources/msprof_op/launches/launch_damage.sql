-- What a launch's records lack, or have wrong.
-- Grain: one row per kind of trouble in a file or a launch.
-- Key: none.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  launches AS (
    SELECT *, CASE WHEN path = '.' THEN 'dump' ELSE path || '/dump' END AS dump
    FROM {{ ref('sources.msprof_op.launches.launch_settings') }}
  ),

  pass_files AS (
    SELECT
      link.*, file.path, file.size_bytes,
      coalesce(launch.cube_block_count + launch.vector_block_count, 0) AS block_count
    FROM {{ ref('raw.launch_files') }} AS link
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    JOIN launches AS launch USING ({{ blocks.LAUNCH }})
    WHERE link.pass <= least(launch.pass_count, {{ blocks.LAST_PASS }}) AND family IS NOT NULL
  ),

  garbled AS (
    SELECT capture_id, file_id, count(*) AS record_count
    FROM {{ ref('sources.msprof_op.records.pass_records') }}
    WHERE is_garbled
    GROUP BY ALL
  ),

  pieces AS (
    SELECT DISTINCT capture_id, file_id, piece_count AS record_count
    FROM {{ ref('sources.msprof_op.records.range_pieces') }}
  ),

  found_blocks AS (
    SELECT DISTINCT {{ blocks.BLOCK }}, pass
    FROM {{ ref('sources.msprof_op.records.block_passes') }}
  ),

  pass_sizes AS (
    SELECT {{ blocks.LAUNCH }}, pass, count(*) AS found_count FROM found_blocks GROUP BY ALL
  ),

  kernel_starts AS (
    FROM {{ ref('sources.msprof_op.records.launch_logs') }} WHERE is_kernel AND is_start
  ),

  block_counts AS (
    SELECT
      {{ blocks.LAUNCH }},
      dump,
      count(*) FILTER (cycles = 0) AS zero_cycles,
      count(*) FILTER (slots.is_distrusted) AS slots_guessed
    FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
    JOIN launches USING ({{ blocks.LAUNCH }})
    LEFT JOIN {{ ref('sources.msprof_op.records.plan_slots') }} AS slots
      USING (capture_id, plan, core)
    GROUP BY ALL
  )

SELECT DISTINCT
  capture_id,
  -- The kind of trouble.
  'garbled_counters' AS code,
  path,
  -- How many things it touches.
  record_count
FROM pass_files
JOIN garbled USING (capture_id, file_id)
UNION ALL
SELECT DISTINCT capture_id, 'range_misfit', path, record_count
FROM pass_files
JOIN pieces USING (capture_id, file_id)
WHERE record_count <> piece_count
UNION ALL
SELECT
  capture_id, 'blocks_not_in_pass', path, sum(greatest(block_count, 1) - coalesce(found_count, 0))
FROM pass_files
LEFT JOIN pass_sizes USING ({{ blocks.LAUNCH }}, pass)
WHERE size_bytes > 0
GROUP BY ALL
UNION ALL
SELECT capture_id, 'blocks_missing', dump, block_dim - recorded_block_count
FROM launches
WHERE family <> '310P' AND NOT kernel_scale
UNION ALL
SELECT capture_id, 'duration_unknown', dump || '/duration.bin', 1
FROM launches
WHERE family IS NOT NULL AND ticks IS NULL
UNION ALL
SELECT capture_id, 'soc_unlisted', NULL, count(*)
FROM launches
WHERE family <> '310P' AND peaks IS NULL
GROUP BY ALL
{% for code in 'zero_cycles', 'slots_guessed' %}
UNION ALL
SELECT capture_id, '{{ code }}', dump, {{ code }} FROM block_counts
{% endfor %}
UNION ALL
SELECT capture_id, 'basic_blocks_uncounted', dump || '/' || map_file, count(*)
FROM {{ ref('core.basic_blocks') }} AS basic_block
JOIN launches USING ({{ blocks.LAUNCH }})
WHERE execution_count IS NULL
GROUP BY ALL
UNION ALL
SELECT capture_id, 'no_launch_chosen', NULL, count(*)
FROM {{ ref('raw.launches') }} AS found
ANTI JOIN launches USING (capture_id)
GROUP BY ALL
UNION ALL
SELECT capture_id, 'launch_order_unknown', NULL, count(*)
FROM {{ ref('raw.launches') }} AS found
ANTI JOIN kernel_starts USING ({{ blocks.LAUNCH }})
JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
WHERE coalesce(options.launch_count, options.launch_skip_before_match) IS NOT NULL
GROUP BY ALL
