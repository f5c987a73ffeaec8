-- The garbage collections whose times can be believed.
-- Into: core.garbage_collections.
-- Needs: raw.gc_records.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set RECORD_BYTES = 24 %}
SELECT
  capture_id,
  -- The record's position in its file.
  stream_offset // {{ RECORD_BYTES }} AS collection_index,
  {{ ticks.to_ns('record.start_tick', 'profile') }} AS start_ns,
  {{ ticks.to_ns('record.end_tick', 'profile') }} AS end_ns
FROM {{ ref('raw.gc_records') }} AS record
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
WHERE {{ ticks.is_plausible('record.start_tick', 'profile') }}
  AND record.end_tick BETWEEN record.start_tick AND profile.last_tick
