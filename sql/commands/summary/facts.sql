-- What the job holds.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/folders.sql' as folders %}
WITH
  devices AS (
    SELECT
      kind, device_id, window_ns, copy_ns, capabilities, is_partial,
      -- Without a host or a rank, only its process tells a device from another.
      (
        hostname, device_id, device.rank,
        CASE WHEN hostname IS NULL AND device.rank IS NULL THEN process_id END
      ) AS identity
    FROM {{ ref('derived.totals.devices') }} AS device
    JOIN {{ ref('v1.capture.captures') }} AS capture USING (capture_id)
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (run, capture_id)
    WHERE {{ this.has_device() }} AND device.task_count IS NOT NULL
  ),

  -- An operator capture does not name its host, so its device may be one of the others.
  device_counts AS (
    SELECT
      greatest(
        count(DISTINCT identity) FILTER (kind <> 'operator'),
        count(DISTINCT device_id) FILTER (kind = 'operator')
      ) AS device_count,
      {% for name, condition in {
        'without_kernels': "'lacks_kernels' IN capabilities",
        'without_copies': 'window_ns IS NOT NULL AND copy_ns IS NULL',
        'from_totals': 'is_partial AND window_ns IS NOT NULL',
        'without_breakdown': 'is_partial AND window_ns IS NULL',
      }.items() %}
      count(DISTINCT identity) FILTER ({{ condition }}) AS {{ name }},
      {% endfor %}
    FROM devices
  )

SELECT
  string_agg(DISTINCT input_format, ', ' ORDER BY input_format) AS input_format,
  string_agg(DISTINCT chip, ', ' ORDER BY chip) AS chip,
  {{ folders.earliest('capture', 'device_count > 0') }} AS captured_at,
  {{ folders.is_local('capture', 'device_count > 0') }} AS is_local_time,
  count(*) AS capture_count,
  (SELECT counts FROM device_counts AS counts) AS devices,
  {% if only_capture | default(none) %}
  1 AS replica_count,
  1 AS repeat_count,
  {% else %}
  coalesce(max(replica_number), 1) AS replica_count,
  max(repeat_number) AS repeat_count,
  {% endif %}
  {% for name, condition in (
    ('kernel_count', ''), ('unnamed_kernel_count', ' AND op_name IS NULL'),
  ) %}
  (
    SELECT coalesce(sum(execution_count), 0)::BIGINT
    FROM {{ ref('derived.totals.kernels') }}
    WHERE task_kind_id IS NOT NULL AND {{ this.has_device() }}{{ condition }}
  ) AS {{ name }},
  {% endfor %}
  sum(launch_count)::BIGINT AS launch_count,
  (
    SELECT coalesce(list(DISTINCT key || '=' || value ORDER BY key || '=' || value), [])
    FROM {{ ref('v1.capture.labels') }}
    WHERE {{ this.has() }}
  ) AS labels
FROM {{ ref('v1.capture.captures') }} AS capture
JOIN {{ ref('v1.capture.capture_jobs') }} USING (run, capture_id)
WHERE {{ this.has() }}
