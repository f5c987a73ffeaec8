-- Where a stream lacks bytes. A sample after such a place counts since one that is not there.
-- Grain: one row per place.
-- Key: capture_id, position.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
SELECT DISTINCT
  capture_id,
  path,
  {{ sampling.position('file_id', 'file.stream_offset + byte_offset') }} AS position
FROM {{ ref('raw.issues') }} AS issue
JOIN {{ ref('raw.files') }} AS file USING (capture_id, path)
WHERE severity = 'data_loss' AND byte_offset IS NOT NULL
