-- The places where a stream has lost records. The records around one can seem to belong together.
-- Grain: one row per loss.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.issues.
SELECT
  capture_id,
  -- The device; NULL for the host.
  TRY_CAST(regexp_extract(path, '^device_(\d+)/', 1) AS INTEGER) AS device_id,
  -- The kind of record, such as `api_event`.
  regexp_extract(path, '/(?:(?:un)?aging\.)?(?:compact\.|additional\.)?(\w+)[^/]*$', 1) AS kind,
  -- Whether it is in the stream of that kind that outlives the recording.
  path LIKE '%/unaging.%' AS is_static,
  -- Records before this stream offset precede it. If the file is gone, they all do.
  coalesce(file.stream_offset + coalesce(byte_offset, 0), {{ 2 ** 62 }}) AS stream_offset,
  -- Whether it can have more than one record in it.
  coalesce(record_count > 1, true) AS is_wide
FROM {{ ref('raw.issues') }} AS issue
LEFT JOIN {{ ref('raw.files') }} AS file USING (capture_id, path)
WHERE code IN ('slices_aged', 'slices_missing', 'slice_cut', 'cut_record', 'bad_magic')
