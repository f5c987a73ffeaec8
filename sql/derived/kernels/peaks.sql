-- The most that each device can compute and move. A capture does not name an NPU's memory, so it
-- gets the quickest of the SoCs that have its cores and its frequency.
-- Grain: one row per device and precision whose peak is known.
-- Key: capture_id, device_id, precision.
WITH
  chips AS (
    SELECT
      capture_id, device_id, coalesce(device.chip, host.chip) AS chip, cube_core_count, rated_mhz
    FROM {{ ref('core.devices') }} AS device
    JOIN {{ ref('core.processes') }} AS host USING (capture_id)
  ),

  memories AS (
    SELECT
      family AS chip, cube_cores AS cube_core_count, rated_mhz,
      max(peak_chip_gm) * {{ 2 ** 40 / 10 ** 9 }} AS gb_per_s
    FROM {{ ref('data.socs') }} AS soc
    JOIN {{ ref('data.peaks') }} AS peak ON peak.peaks IN (soc.peaks, soc.cj_peaks)
    GROUP BY ALL
  ),

  rates AS (
    SELECT *, unnest(string_split(chips, '|')) AS chip FROM {{ ref('data.compute_peaks') }}
  )

SELECT
  capture_id,
  device_id,
  precision,
  coalesce(tflop_per_s * 1000, flops_per_cycle * rated_mhz * nullif(cube_core_count, 0) / 1000)
    AS peak_flops_per_ns,
  coalesce(memory_gb_per_s, memories.gb_per_s) AS peak_bytes_per_ns
FROM chips
JOIN rates USING (chip)
LEFT JOIN memories USING (chip, cube_core_count, rated_mhz)
WHERE peak_flops_per_ns > 0
