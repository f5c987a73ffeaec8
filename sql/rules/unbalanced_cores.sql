-- Launches whose slowest core took much longer than the mean, or whose cores waited for one that
-- had much more work.
-- Grain: one row per device and kernel.
-- Key: capture_id, device_id, subject.
-- Applies: measurements.
{% import 'macros/devices.sql' as devices %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  spreads AS MATERIALIZED (
    SELECT
      imbalance.*, coalesce(device_id, {{ devices.NONE }}) AS device_id, kernel_name,
      least(most_cycles / core_mhz * 1000, duration_ns) AS longest_ns
    FROM {{ ref('core.launches') }} AS launch
    JOIN {{ ref('derived.launches.imbalances') }} AS imbalance USING (capture_id, launch_number)
  ),

  kernels AS (
    SELECT
      capture_id, device_id,
      kernel_name,
      count(*) AS launch_count,
      sum((longest_ns * imbalance_ratio / (1 + imbalance_ratio))::BIGINT) AS lost_ns,
      max({'ratio': imbalance_ratio, 'measure': measure, 'core': core, 'block_id': block_id})
        AS worst
    FROM spreads
    WHERE imbalance_ratio >= {{ threshold('unbalanced_cores', 'imbalance_ratio') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  kernel_name AS subject,
  lost_ns AS at_stake_ns,
  format(
    'In {} of {}, the {} {} core {} up to {} {} than the mean{}. This core ran block {}.',
    {{ wording.counted('launch_count', 'launch', 'launches') }}, kernel_name,
    CASE worst.measure WHEN 'cycles' THEN 'slowest' ELSE 'busiest' END,
    worst.core,
    CASE worst.measure WHEN 'cycles' THEN 'took' WHEN 'bytes' THEN 'moved' ELSE 'did' END,
    {{ wording.percent('worst.ratio') }},
    CASE worst.measure WHEN 'cycles' THEN 'longer' ELSE 'more ' || worst.measure END,
    CASE worst.measure WHEN 'cycles' THEN '' ELSE ', although all cores took a similar time' END,
    worst.block_id
  ) AS evidence
FROM kernels
UNION ALL BY NAME
SELECT capture_id, device_id, 'blocks' AS lack
FROM {{ ref('derived.totals.devices') }} AS device
ANTI JOIN spreads USING (capture_id, device_id)
