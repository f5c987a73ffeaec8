-- What a device's ports did in the whole capture, by the kind of link that goes through them.
-- Grain: one row per kind of link.
-- Key: capture_id, device_id, link.
-- Storage: stored.
-- Needs: core.samples(series=*_send*).
WITH
  -- The driver's series for RoCE is nearer to the traffic than the whole port's.
  ports (link, title, preference, pattern) AS (
    VALUES
      (['HCCS', 'HCCS_SW'], 'HCCS links', 1, 'hccs_(send|receive)'),
      (['RDMA', 'ROCE', 'STANDARD_ROCE'], 'RoCE port', 1, 'roce_(send|receive)'),
      (['RDMA', 'ROCE', 'STANDARD_ROCE'], 'network port', 2, 'port_(send|receive)'),
      (['SIO'], 'link between dies', 1, 'sio_(send|receive)_data'),
      (['UB'], 'busiest UB port', 1, 'ub_(send|receive)'),
      (
        ['PCIE', 'host to device', 'device to host'], 'PCIe link', 1,
        'pcie_(send|receive)_(posted|completion)'
      )
  ),

  series AS MATERIALIZED (
    SELECT
      capture_id, device_id, series, max(value) AS peak, sum(TRY_CAST(value AS BIGINT)) AS total
    FROM {{ ref('core.samples') }}
    WHERE device_id IS NOT NULL
    GROUP BY ALL
  ),

  peaks AS (
    SELECT capture_id, device_id, link, title, preference, max(peak) AS peak_gb_per_s
    FROM series
    JOIN (SELECT * REPLACE (unnest(link) AS link) FROM ports) AS port
      ON regexp_full_match(series, pattern)
    GROUP BY capture_id, device_id, link, title, preference
    QUALIFY preference = min(preference) OVER (PARTITION BY capture_id, device_id, link)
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
  -- Its highest sample, in one direction.
  peak_gb_per_s,
  -- What it could carry.
  speed_gb_per_s,
  -- How often the switch asked it to pause.
  pause_count,
  -- The packets that it sent again after a timeout.
  retry_count
FROM peaks
LEFT JOIN network USING (capture_id, device_id, link)
