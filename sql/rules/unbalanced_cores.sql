-- Launches whose slowest core took much longer than the mean. In a mix kernel, the kind of core
-- that has the slowest one counts.
-- Grain: one row per device and kernel.
-- Key: capture_id, device_id, subject.
-- Applies: measurements.
{% import 'macros/devices.sql' as devices %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  sides AS (
    SELECT
      capture_id,
      launch_number,
      {
        'cycles': max(cycles), 'ratio': max(cycles) / avg(cycles) - 1, 'core': core,
        'block_id': arg_max(block_id, (cycles, -block_id::BIGINT))
      } AS slowest
    FROM {{ ref('core.core_loads') }}
    GROUP BY capture_id, launch_number, core
    HAVING max(cycles) > 0
  ),

  spreads AS MATERIALIZED (
    SELECT
      capture_id, coalesce(device_id, {{ devices.NONE }}) AS device_id, launch_number, kernel_name,
      core_mhz, duration_ns, max(slowest) AS slowest
    FROM {{ ref('core.launches') }} AS launch
    JOIN sides USING (capture_id, launch_number)
    GROUP BY ALL
  ),

  kernels AS (
    SELECT
      capture_id, device_id,
      kernel_name,
      count(*) AS launch_count,
      sum((
        least(slowest.cycles / core_mhz * 1000, duration_ns) * slowest.ratio / (1 + slowest.ratio)
      )::BIGINT) AS lost_ns,
      arg_max(slowest, (slowest.ratio, launch_number)) AS worst
    FROM spreads
    WHERE slowest.ratio >= {{ threshold('unbalanced_cores', 'imbalance_ratio') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  kernel_name AS subject,
  lost_ns AS at_stake_ns,
  format(
    'In {} of {}, the slowest {} core took up to {} longer than the mean. It ran block {}.',
    {{ wording.counted('launch_count', 'launch', 'launches') }}, kernel_name, worst.core,
    {{ wording.percent('worst.ratio') }}, worst.block_id
  ) AS evidence
FROM kernels
UNION ALL BY NAME
SELECT capture_id, device_id, 'blocks' AS lack
FROM {{ ref('derived.totals.devices') }} AS device
ANTI JOIN spreads USING (capture_id, device_id)
