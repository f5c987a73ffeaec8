-- Format 2 keeps of the metadata only what etl/privacy.py lists, which is applied after this file.

-- These streams hold nothing that the others lack.
DELETE FROM opprof_raw.issues
WHERE code = 'stream_not_decoded' AND regexp_matches(
  path, '\.(task_track_v2|capture_stream_info_v2|stream_sq_info|Multi_Thread|data_format_dic)\.'
);
