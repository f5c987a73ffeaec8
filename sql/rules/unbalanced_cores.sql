-- Launches whose slowest core took much longer than the mean. In a mix kernel, the kind of core
-- that has the slowest one counts.
WITH
  spreads AS MATERIALIZED (
    SELECT
      launch_key,
      max({'cycles': cycles, 'ratio': imbalance_ratio, 'core': core, 'block_id': block_id})
        AS slowest
    FROM {{ ref('v1.occupancy') }}
    WHERE imbalance_ratio IS NOT NULL
    GROUP BY ALL
  ),

  kernels AS (
    SELECT
      {{ DEVICE }},
      kernel_name,
      count(*) AS launch_count,
      sum((duration_ns * slowest.ratio / (1 + slowest.ratio))::BIGINT) AS lost_ns,
      arg_max(slowest, (slowest.ratio, launch_key)) AS worst
    FROM launches
    JOIN spreads USING (launch_key)
    WHERE slowest.ratio >= {{ threshold('imbalance_ratio') }}
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  kernel_name AS subject,
  lost_ns AS at_stake_ns,
  format(
    'In {} of {}, the slowest {} core took up to {} longer than the mean. It ran block {}.',
    {{ counted('launch_count', 'launch', 'launches') }}, kernel_name, worst.core,
    {{ percent('worst.ratio') }}, worst.block_id
  ) AS evidence
FROM kernels
UNION ALL BY NAME
SELECT {{ DEVICE }}, 'blocks' AS lack
FROM devices
ANTI JOIN (FROM launches SEMI JOIN spreads USING (launch_key)) AS measured USING ({{ DEVICE }})
