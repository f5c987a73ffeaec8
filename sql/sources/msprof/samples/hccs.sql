-- Traffic on the HCCS links.
-- Into: core.samples.
-- Needs: raw.hccs.
SELECT
  capture_id, device_id, at_ns, interval_ns,
  unnest(['hccs_send', 'hccs_receive']) AS series,
  unnest([sent_gb_per_s, received_gb_per_s]) AS value
FROM {{ ref('sources.msprof.samples.hccs_rates') }}
