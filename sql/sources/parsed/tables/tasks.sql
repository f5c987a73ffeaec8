-- What the devices ran, from `task_time.csv`. It names the kernel, which can differ from the op.
-- Grain: one row per task.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_task_times.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  row_index,
  coalesce({{ parsed.small_id('device_id') }}, folder_device_id) AS device_id,
  {{ parsed.small_id('stream_id') }} AS stream_id,
  {{ parsed.id('task_id') }} AS task_id,
  coalesce(start_ns, older_start_ns) AS start_ns,
  duration_ns,
  coalesce(name, task_type) AS name,
  name AS kernel_name,
  task_type
FROM {{ parsed.rows('parsed_task_times') }} AS task
WHERE {{ parsed.is_span('coalesce(task.start_ns, older_start_ns)', 'duration_ns') }}
