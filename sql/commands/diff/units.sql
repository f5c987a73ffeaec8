-- The devices that ran ops. A worker is what stays the same from one capture of a job to the next.
-- Grain: one row per side and device of a capture.
-- Storage: temporary.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
{% import 'macros/ranges.sql' as ranges %}
WITH
  working AS (
    SELECT side, device_key FROM {{ ref('v1.capture.devices') }} WHERE kernel_count > 0
    UNION
    SELECT side, device_key FROM {{ ref('v1.communication.collectives') }}
  )

SELECT
  side, device_key, capture_id, worker.device_id, device.rank, worker.worker_id AS worker,
  host.start_ns AS origin_ns
FROM {{ ref('v1.capture.devices') }} AS device
JOIN {{ ref('derived.jobs.workers') }} AS worker USING (side, capture_id, device_key)
JOIN {{ ref('core.processes') }} AS host USING (side, capture_id)
SEMI JOIN working USING (side, device_key)
WHERE {% call(choice) sides.each() %}
  {{ ranges.is_within('device.rank', choice.ranks) }}
{% endcall %}
