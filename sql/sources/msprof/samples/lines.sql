-- The lines of the sampled streams that hold text, each with the time of its sample. A sample of
-- several lines that ends in a `cut` is left out, since sums over it would be wrong.
-- Grain: one row per line.
-- Key: capture_id, file_id, line_number.
-- Storage: temporary.
-- Needs: raw.sample_lines.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  files AS (
    SELECT
      file.capture_id,
      file_id,
      TRY_CAST(regexp_extract(file.path, '^device_(\d+)/', 1) AS INTEGER) AS device_id,
      TRY_CAST(regexp_extract(file.path, '/data/(\d+)-', 1) AS BIGINT) AS pid,
      CASE WHEN pid IS NULL THEN '' ELSE 'N-' END
        || regexp_extract(file.path, '(\w+)\.data[.\d]*slice_\d+$', 1) AS stream,
      loss.position AS run
    FROM {{ ref('raw.files') }} AS file
    ASOF LEFT JOIN {{ ref('sources.msprof.samples.losses') }} AS loss
      ON file.capture_id = loss.capture_id
      AND {{ sampling.position('file_id', 'stream_offset') }} >= loss.position
  ),

  -- The host reads the counters of a device's port itself.
  clocked_files AS (
    SELECT
      files.*,
      folder.start_ns AS first_ns,
      CASE
        WHEN files.device_id IS NULL OR stream = 'netdev_stats'
          THEN folder.start_ns - folder.start_monotonic_ns
        ELSE clock.anchor_ns - clock.anchor_monotonic_ns
      END AS boot_ns
    FROM files
    JOIN {{ ref('sources.msprof.metadata.folders') }} AS folder
      ON files.capture_id = folder.capture_id
      AND (files.device_id IS NOT DISTINCT FROM folder.device_id)
    LEFT JOIN {{ ref('sources.msprof.samples.sample_clocks') }} AS clock
      ON files.capture_id = clock.capture_id AND files.device_id = clock.device_id
  ),

  -- A time is in ns, or in seconds and ns. A broken one still ends the sample before it.
  lines AS (
    SELECT
      *,
      string_split(line, chr(9)) AS parts,
      CASE WHEN parts[2] <> '' THEN coalesce(
        CASE
          WHEN contains(parts[2], ':')
            THEN split_part(parts[2], ':', 1)::BIGINT * 1000000000
              + split_part(parts[2], ':', 2)::BIGINT
          WHEN len(parts[2]) < 19 THEN parts[2]::BIGINT
        END + boot_ns,
        0
      ) END AS own_ns
    FROM {{ ref('raw.sample_lines') }} AS record
    JOIN clocked_files USING (capture_id, file_id)
  ),

  stamped AS MATERIALIZED (
    SELECT
      *,
      coalesce(device_id, -1) AS folder_id,
      coalesce(pid, -1) AS process_id,
      last_value(own_ns IGNORE NULLS) OVER (
        PARTITION BY capture_id, device_id, stream, pid, run ORDER BY file_id, line_number
        ROWS UNBOUNDED PRECEDING
      ) AS stamp_ns
    FROM lines
  )

SELECT
  capture_id, device_id, stream, pid, run, file_id, line_number, first_ns, boot_ns,
  parts[1] AS kind,
  parts[3:] AS cells,
  CASE
    WHEN stamp_ns - first_ns BETWEEN -{{ sampling.LEAD_NS }} AND {{ sampling.MOST_NS }}
      THEN stamp_ns
  END AS at_ns
FROM stamped
ANTI JOIN (FROM stamped WHERE parts[1] = 'cut') AS cut_sample
  USING (capture_id, folder_id, stream, process_id, stamp_ns)
WHERE kind <> 'stamp'
