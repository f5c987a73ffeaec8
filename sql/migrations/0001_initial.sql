-- Format 1. The tables for binary records are not here: they follow from their layouts.
CREATE SCHEMA opprof_raw;

CREATE TABLE opprof_raw.format (
  format_version INTEGER NOT NULL,
  -- Of all templates and reference tables, to see at a glance whether the views are current.
  catalogue_digest VARCHAR
);

CREATE TABLE opprof_raw.views (
  schema_name VARCHAR NOT NULL,
  view_name VARCHAR NOT NULL,
  version INTEGER NOT NULL,
  -- Of the view's SQL and of everything that it reads.
  digest VARCHAR NOT NULL
);

-- The templates of `--views`, as plain SQL, in the order in which they are built.
CREATE TABLE opprof_raw.user_views (
  position INTEGER NOT NULL,
  name VARCHAR NOT NULL,
  query VARCHAR NOT NULL
);

CREATE TABLE opprof_raw.captures (
  capture_id BIGINT NOT NULL,
  load_number INTEGER NOT NULL,
  kind VARCHAR NOT NULL,
  name VARCHAR NOT NULL,
  run VARCHAR NOT NULL,
  path VARCHAR NOT NULL,
  relative_path VARCHAR NOT NULL,
  fingerprints BIGINT[] NOT NULL,
  key_count BIGINT NOT NULL,
  -- The options of `load` as they were given, in JSON.
  options VARCHAR NOT NULL,
  opprof_version VARCHAR NOT NULL
);

CREATE TABLE opprof_raw.labels (
  capture_id BIGINT NOT NULL,
  key VARCHAR NOT NULL,
  value VARCHAR NOT NULL
);

-- A record's byte offset in its file is its stream_offset less the file's.
CREATE TABLE opprof_raw.files (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  path VARCHAR NOT NULL,
  stream_offset BIGINT NOT NULL,
  size_bytes BIGINT NOT NULL,
  crc32 BIGINT NOT NULL
);

CREATE TABLE opprof_raw.issues (
  capture_id BIGINT NOT NULL,
  severity VARCHAR NOT NULL,
  code VARCHAR NOT NULL,
  path VARCHAR,
  byte_offset BIGINT,
  record_count BIGINT,
  message VARCHAR NOT NULL
);

-- The metadata files of host/ (no device_id) and of each device folder, as JSON.
CREATE TABLE opprof_raw.folder_metadata (
  capture_id BIGINT NOT NULL,
  device_id INTEGER,
  info VARCHAR,
  sample VARCHAR,
  start_info VARCHAR,
  end_info VARCHAR,
  host_start VARCHAR,
  dev_start VARCHAR
);

CREATE TABLE opprof_raw.hash_dic (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  line_number BIGINT NOT NULL,
  line VARCHAR NOT NULL
);

CREATE TABLE opprof_raw.type_info_dic (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  line_number BIGINT NOT NULL,
  line VARCHAR NOT NULL
);

-- The lines of hccs.data, numbered from 1 in each unbroken run of slices.
CREATE TABLE opprof_raw.hccs (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  line_number BIGINT NOT NULL,
  line VARCHAR NOT NULL
);

-- The JSON files of a PyTorch capture, and the name of its PROF_* folder. The paths of that
-- folder's files and issues count from there.
CREATE TABLE opprof_raw.torch_metadata (
  capture_id BIGINT NOT NULL,
  inner_folder VARCHAR,
  info VARCHAR,
  metadata VARCHAR
);

-- The texts of a PyTorch capture's records. The empty one has the id 0, and a record has -1 for one
-- that it lacks.
CREATE TABLE opprof_raw.torch_texts (
  capture_id BIGINT NOT NULL,
  text_id INTEGER NOT NULL,
  text VARCHAR NOT NULL,
  is_utf8 BOOLEAN NOT NULL
);

-- The same for the texts that describe tensors.
CREATE TABLE opprof_raw.torch_descriptors (
  capture_id BIGINT NOT NULL,
  text_id INTEGER NOT NULL,
  text VARCHAR NOT NULL,
  is_utf8 BOOLEAN NOT NULL
);

-- The launches of an operator capture, with how each was read. `plan` is NULL if that is unknown.
CREATE TABLE opprof_raw.launches (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  path VARCHAR NOT NULL,
  soc_version VARCHAR,
  family VARCHAR,
  replay_mode VARCHAR NOT NULL,
  full_plan VARCHAR,
  plan VARCHAR,
  pass_count INTEGER NOT NULL,
  report_groups VARCHAR NOT NULL
);

-- The lines of op_basic_info.txt.
CREATE TABLE opprof_raw.launch_info (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  key VARCHAR NOT NULL,
  value VARCHAR NOT NULL
);

-- The launches of an unfinished range replay share files, of which each has one piece.
CREATE TABLE opprof_raw.launch_files (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  file_id INTEGER NOT NULL,
  name VARCHAR NOT NULL,
  pass INTEGER,
  piece INTEGER,
  piece_count INTEGER
);

-- Those that decoding needed. SQL makes the others.
CREATE TABLE opprof_raw.launch_assumptions (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  setting VARCHAR NOT NULL,
  value VARCHAR,
  source VARCHAR NOT NULL,
  reason VARCHAR NOT NULL,
  is_doubtful BOOLEAN NOT NULL
);

-- Apart from `issues`, since they do not count if a filter leaves the launch out.
CREATE TABLE opprof_raw.launch_issues (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  severity VARCHAR NOT NULL,
  code VARCHAR NOT NULL,
  path VARCHAR,
  byte_offset BIGINT,
  record_count BIGINT,
  message VARCHAR NOT NULL
);

-- A few cells of the vendor's CSVs beside a dump.
CREATE TABLE opprof_raw.vendor_cells (
  capture_id BIGINT NOT NULL,
  launch_number INTEGER NOT NULL,
  report VARCHAR NOT NULL,
  line INTEGER NOT NULL,
  header VARCHAR NOT NULL,
  text VARCHAR NOT NULL
);

-- The plans that were packed for a subset of the groups, in the form of data/plan_passes.csv.
CREATE TABLE opprof_raw.subset_passes (
  capture_id BIGINT NOT NULL,
  plan VARCHAR NOT NULL,
  core VARCHAR NOT NULL,
  pass INTEGER NOT NULL,
  events VARCHAR NOT NULL
);

-- The lines of basic-block maps, and of fdata.
CREATE TABLE opprof_raw.basic_block_lines (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  line_number BIGINT NOT NULL,
  line VARCHAR NOT NULL
);

CREATE TABLE opprof_raw.basic_block_files (
  capture_id BIGINT NOT NULL,
  file_id INTEGER NOT NULL,
  word_count BIGINT NOT NULL
);
