-- Values that change over time on a device. A frequency, a voltage or an amount of memory holds
-- until the next of its series. A bandwidth is the mean from `start_ns` to `end_ns`.
-- Grain: one row per reading.
-- Key: device_key, series, component, start_ns.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
{% set public = table('series') | selectattr('is_public', 'eq', 'true') | list %}
{% set names = ('`' ~ public | join('`, `', attribute='series') ~ '`.') | wordwrap(76) %}
WITH
  -- Of several values at one instant, the last counts.
  readings AS (
    SELECT
      capture_id, device_id, series, component, unit, at_ns, interval_ns,
      arg_max_null(value, coalesce(position, 0)) AS value
    FROM {{ ref('core.samples') }} AS sample
    JOIN {{ ref('data.series') }} AS known USING (series)
    WHERE is_public
    GROUP BY ALL
  ),

  timed AS (
    SELECT
      reading.*,
      at_ns - coalesce(interval_ns, 0) AS start_ns,
      coalesce(
        interval_ns,
        lead(at_ns) OVER same_series - at_ns,
        CASE WHEN device.end_ns >= at_ns THEN device.end_ns - at_ns END
      ) AS duration_ns
    FROM readings AS reading
    LEFT JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
    WINDOW same_series AS (PARTITION BY capture_id, device_id, series, component ORDER BY at_ns)
  )

SELECT
  {{ columns.capture_id('reading') }},
  {{ columns.device('reading') }},
  -- What was measured: {{ names | replace('\n', '\n  -- ') }}
  reading.series,
  -- The reading. A device that logs no frequency has one row, with its rated frequency.
  reading.value,
  -- `{{ public | map(attribute='unit') | unique | join('`, `') }}`. A GB is 10^9 bytes.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }},
  -- The software component in `component_memory`, the allocator in PyTorch's series, or the stack
  -- in `hbm_read` and `hbm_write`.
  reading.component
FROM timed AS reading
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
