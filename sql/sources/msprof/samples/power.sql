-- The cores' frequency and the voltages.
-- Into: core.samples.
SELECT capture_id, device_id, series, start_ns AS at_ns, value
FROM {{ ref('sources.msprof.samples.power_readings') }}
