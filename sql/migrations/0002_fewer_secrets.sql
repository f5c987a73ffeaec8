-- Format 2 keeps of the metadata only what each source's privacy.py lists, after this file has run.

-- These streams hold nothing that the others lack.
DELETE FROM opprof_raw.issues
WHERE code = 'stream_not_decoded' AND regexp_matches(
  path, '\.(task_track_v2|capture_stream_info_v2|stream_sq_info|Multi_Thread|data_format_dic)\.'
);

-- The sources whose templates apply to a capture, the innermost first.
ALTER TABLE opprof_raw.captures ADD COLUMN sources VARCHAR[];

UPDATE opprof_raw.captures SET sources = CASE kind
  WHEN 'system' THEN ['msprof']
  WHEN 'operator' THEN ['msprof_op']
  WHEN 'pytorch' THEN ['msprof', 'torch_npu']
END;

-- What a file was read as. NULL for one that only describes the others.
ALTER TABLE opprof_raw.files ADD COLUMN form VARCHAR;

UPDATE opprof_raw.files SET form = 'raw';

-- The tables of the other sources are new, as are those of an A5's timelines and samples, of the
-- sampled families, of the SoC's counters, of static memory, of the CCU and of some AI CPU records.

-- Those that `opprof thresholds` has changed from their defaults.
CREATE TABLE opprof_raw.thresholds (
  name VARCHAR NOT NULL,
  value DOUBLE NOT NULL
);
