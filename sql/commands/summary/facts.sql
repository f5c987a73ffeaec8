-- What the job holds.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  string_agg(DISTINCT chip, ', ' ORDER BY chip) AS chip,
  min(captured_at) FILTER (device_count > 0) AS captured_at,
  count(*) AS capture_count,
  (
    -- An operator capture does not name its host, so its device may be one of the others.
    SELECT greatest(
      count(DISTINCT (hostname, device_id, device.rank)) FILTER (kind <> 'operator'),
      count(DISTINCT device_id) FILTER (kind = 'operator')
    )
    FROM {{ ref('v1.capture.devices') }} AS device
    JOIN {{ ref('v1.capture.captures') }} USING (capture_id)
    WHERE {{ this.owns() }}
  ) AS device_count,
  coalesce(max(replica_number), 1) AS replica_count,
  max(repeat_number) AS repeat_count,
  sum(kernel_count)::BIGINT AS kernel_count,
  (
    SELECT coalesce(sum(execution_count), 0)::BIGINT
    FROM {{ ref('derived.totals.kernels') }}
    WHERE op_name IS NULL AND task_kind_id IS NOT NULL AND {{ this.has() }}
  ) AS unnamed_kernel_count,
  sum(launch_count)::BIGINT AS launch_count,
  (
    SELECT coalesce(list(DISTINCT key || '=' || value ORDER BY key || '=' || value), [])
    FROM {{ ref('v1.capture.labels') }}
    WHERE {{ this.has() }}
  ) AS labels
FROM {{ ref('v1.capture.captures') }}
JOIN {{ ref('v1.capture.capture_jobs') }} USING (run, capture_id)
WHERE {{ this.owns() }}
