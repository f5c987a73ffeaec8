-- What a device's ports did during its large transfers, by the kind of link that goes through them.
-- Grain: one row per kind of link.
-- Key: capture_id, device_id, link.
-- Storage: stored.
-- Needs: core.samples(series=*_send*).
{% from 'macros/thresholds.sql' import threshold %}
WITH
  -- The driver's series for RoCE is nearer to the traffic than the whole port's.
  ports (link, title, preference, pattern) AS (
    VALUES
      (['HCCS', 'HCCS_SW'], 'HCCS links', 1, 'hccs_(send|receive)'),
      (['RDMA', 'ROCE', 'STANDARD_ROCE'], 'RoCE port', 1, 'roce_(send|receive)'),
      (['RDMA', 'ROCE', 'STANDARD_ROCE'], 'network port', 2, 'port_(send|receive)'),
      (['SIO'], 'link between dies', 1, 'sio_(send|receive)_data'),
      (['UB'], 'busiest UB port', 1, 'ub_(send|receive)'),
      (['PCIE'], 'PCIe link', 1, 'pcie_(send|receive)_(posted|completion)'),
      (['host to device'], 'PCIe link', 1, 'pcie_receive_(posted|completion)'),
      (['device to host'], 'PCIe link', 1, 'pcie_send_(posted|completion)')
  ),

  -- A link's totals have no times, but its transfers lie within collectives.
  transfers AS (
    SELECT capture_id, device_id, link, start_ns, duration_ns
    FROM {{ ref('derived.communication.remote_tasks') }}
    WHERE size_bytes >= {{ threshold('slow_link', 'large_bytes') }}
    UNION ALL
    SELECT capture_id, device_id, link, start_ns, op.duration_ns
    FROM {{ ref('core.collectives') }} AS op
    JOIN (SELECT DISTINCT capture_id, device_id, link FROM {{ ref('core.link_totals') }}) AS totals
      USING (capture_id, device_id)
    ANTI JOIN {{ ref('core.collective_tasks') }} AS part USING (capture_id, collective_index)
    UNION ALL
    SELECT capture_id, device_id, copy_direction, start_ns, duration_ns
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE copy_bytes >= {{ threshold('slow_link', 'large_bytes') }}
  ),

  busy_times AS (
    SELECT
      capture_id, device_id, link, start_ns,
      max(start_ns + duration_ns)
        OVER (PARTITION BY capture_id, device_id, link ORDER BY start_ns) AS busy_until_ns
    FROM transfers
  ),

  series AS MATERIALIZED (
    SELECT
      capture_id, device_id, series, max(value) AS peak, sum(TRY_CAST(value AS BIGINT)) AS total
    FROM {{ ref('core.samples') }}
    WHERE device_id IS NOT NULL
    GROUP BY ALL
  ),

  port_series AS (
    SELECT capture_id, device_id, series, link, title
    FROM series
    JOIN (SELECT * REPLACE (unnest(link) AS link) FROM ports) AS port
      ON regexp_full_match(series, pattern)
    QUALIFY preference = min(preference) OVER (PARTITION BY capture_id, device_id, link)
  ),

  readings AS (
    FROM {{ ref('core.samples') }} AS sample
    JOIN port_series USING (capture_id, device_id, series)
  ),

  peaks AS (
    SELECT reading.capture_id, reading.device_id, reading.link, title, max(value) AS peak_gb_per_s
    FROM readings AS reading
    ASOF JOIN busy_times AS busy
      ON reading.capture_id = busy.capture_id
      AND reading.device_id = busy.device_id
      AND reading.link = busy.link
      AND reading.at_ns > busy.start_ns
    WHERE busy_until_ns > at_ns - interval_ns
    GROUP BY ALL
  ),

  network AS (
    SELECT
      capture_id, device_id,
      unnest(['RDMA', 'ROCE', 'STANDARD_ROCE']) AS link,
      max(peak) FILTER (series = 'roce_speed') AS speed_gb_per_s,
      max(total) FILTER (series = 'port_receive_pause_frames') AS pause_count,
      max(total) FILTER (series = 'port_roce_retries') AS retry_count
    FROM series
    GROUP BY capture_id, device_id
  )

SELECT
  capture_id, device_id, link,
  -- What the evidence calls the port.
  title,
  -- Its highest sample, in one direction, of those that overlap such a transfer.
  peak_gb_per_s,
  -- What it could carry.
  speed_gb_per_s,
  -- How often the switch asked it to pause, in the whole capture.
  pause_count,
  -- The packets that it sent again after a timeout.
  retry_count
FROM peaks
LEFT JOIN network USING (capture_id, device_id, link)
