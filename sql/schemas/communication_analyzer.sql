-- The file of `msprof --analyze --type db`. `export/vendor/msprof/analyzer/` has the rows.

CREATE TABLE CommAnalyzerTime (
  hccl_op_name TEXT, group_name TEXT, start_timestamp NUMERIC, elapse_time NUMERIC,
  transit_time NUMERIC, wait_time NUMERIC, synchronization_time NUMERIC, idle_time NUMERIC
);

CREATE TABLE CommAnalyzerBandwidth (
  hccl_op_name TEXT, group_name TEXT, transport_type TEXT, transit_size NUMERIC,
  transit_time NUMERIC, bandwidth NUMERIC, large_packet_ratio NUMERIC, package_size NUMERIC,
  count NUMERIC, total_duration NUMERIC
);

CREATE TABLE CommAnalyzerMatrix (
  hccl_op_name TEXT, group_name TEXT, src_rank TEXT, dst_rank TEXT, transport_type TEXT,
  transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC
);
