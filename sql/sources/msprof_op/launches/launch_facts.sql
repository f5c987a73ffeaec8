-- What op_basic_info.txt says of each launch, or else the OpBasicInfo.csv beside it.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set KEYS = {
  'Op Name': 'op_name', 'Block Dim': 'block_dim', 'Device Id': 'device_id', 'Pid': 'pid',
  'Current Freq': 'current_freq', 'Rated Freq': 'rated_freq', 'Is MC2': 'is_mc2',
  'Is Lccl': 'is_lccl',
} %}
WITH
  statements AS (
    SELECT {{ blocks.LAUNCH }}, key, value, 1 AS preference FROM {{ ref('raw.launch_info') }}
    UNION ALL
    SELECT {{ blocks.LAUNCH }}, header, text, 2
    FROM {{ ref('raw.vendor_cells') }}
    WHERE report = 'OpBasicInfo' AND line = 0
  ),

  stated AS (
    SELECT
      {% for key, name in KEYS.items() %}
      arg_min(value, preference) FILTER (key = '{{ key }}' AND value <> '') AS {{ name }}_text,
      {% endfor %}
      {{ blocks.LAUNCH }}
    FROM statements
    GROUP BY ALL
  ),

  -- A kernel's folder has its symbol.
  folders AS (
    SELECT *, nullif(regexp_extract(path, '([^/]+)/\d+$', 1), '') AS symbol
    FROM {{ ref('raw.launches') }}
  )

SELECT
  folders.* EXCLUDE (symbol),
  stated.* EXCLUDE (capture_id, launch_number),
  -- The kernel's name, as the vendor prints it.
  coalesce(op_name_text, {{ launches.unmangled('symbol') }}) AS name,
  -- The device's number on its host.
  TRY_CAST(
    coalesce(device_id_text, regexp_extract(path, '^device(\d+)/.*/', 1)) AS UTINYINT
  )::INTEGER AS device_id
FROM folders
LEFT JOIN stated USING ({{ blocks.LAUNCH }})
