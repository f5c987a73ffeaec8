-- The device of the rows that name none: the only one that any file names, or else an unknown one.
-- Grain: one row per capture.
-- Key: capture_id.
-- Storage: temporary.
{% import 'macros/devices.sql' as devices %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  named AS (
    {% for table in ('sqlite_npu_info', 'parsed_ops', 'parsed_task_times', 'parsed_step_totals') %}
    SELECT DISTINCT capture_id, {{ parsed.small_id('device_id') }} AS device_id
    FROM {{ ref('raw.' ~ table) }}
    UNION
    {% endfor %}
    SELECT capture_id, device_id
    FROM {{ ref('sources.parsed.trace.processes') }}
    WHERE role = 'tasks'
    UNION
    SELECT capture_id, {{ parsed.named_device('device') }}
    FROM {{ ref('raw.parsed_module_memory') }}
    UNION
    SELECT capture_id, folder_device_id FROM {{ ref('sources.parsed.files') }}
    UNION
    SELECT capture_id, device_id FROM {{ ref('sources.msprof.metadata.devices') }}
  )

SELECT
  capture_id,
  CASE WHEN count(device_id) = 1 THEN min(device_id) END AS only_device_id,
  coalesce(only_device_id, {{ devices.NONE }}) AS usual_device_id,
  is_alone
FROM named
JOIN (SELECT DISTINCT capture_id, is_alone FROM {{ ref('sources.parsed.files') }}) AS own
  USING (capture_id)
GROUP BY capture_id, is_alone
