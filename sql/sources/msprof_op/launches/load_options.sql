-- What `load` was told about an operator capture. An option that was not given is NULL.
-- Grain: one row per operator capture.
-- Key: capture_id.
SELECT
  capture_id,
  {% for name, type in {
    'aic_metrics': 'VARCHAR[]', 'kernel_name': 'VARCHAR', 'launch_count': 'INTEGER',
    'launch_skip_before_match': 'INTEGER', 'core_id': 'INTEGER[]', 'plan': 'VARCHAR',
    'core_mhz': 'DOUBLE', 'cores': 'INTEGER', 'tick_khz': 'DOUBLE', 'memory_vendor': 'VARCHAR',
    'block_dim': 'INTEGER',
  }.items() %}
  {% set extract = 'json_extract_string' if type == 'VARCHAR' else 'json_extract' %}
  {{ extract }}(options, '{{ name }}')::{{ type }} AS {{ name }},
  {% endfor %}
  list_contains(aic_metrics, 'KernelScale') AS is_kernel_scale,
  -- Whether the trace draws a block as a span, rather than as its two ends.
  coalesce(json_extract(options, '$.custom_input.enable_block_time')::BOOLEAN, true)
    AS has_block_spans,
  -- Names for marks, as a JSON object by decimal id.
  json_extract(options, '$.custom_input.descid_display') AS mark_names
FROM {{ ref('raw.captures') }}
WHERE kind = 'operator'
