-- Launches whose slowest core took much longer than the mean. In a mix kernel, the kind of core
-- that has the slowest one counts.
WITH
  -- As in `occupancy`, but without its formulas. Blocks change cores between passes,
  -- so only blocks of one pass can be added up by core.
  cores AS (
    SELECT
      capture_id, launch_number, core, min(block_id) AS block_id, sum(cycles) AS cycles,
      min(last_pass) AS first_pass, max(last_pass) AS last_pass, op_type = 'mix' AS is_mix
    FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
    JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING (capture_id, launch_number)
    WHERE family <> '310P'
    GROUP BY
      capture_id, launch_number, core, op_type, physical_core,
      CASE op_type WHEN 'mix' THEN (block.block_id, block.sub_block_id) END
  ),

  sides AS (
    SELECT
      capture_id,
      launch_number,
      {
        'cycles': max(cycles), 'ratio': max(cycles) / avg(cycles) - 1, 'core': core,
        'block_id': arg_max(block_id, (cycles, -block_id::BIGINT))
      } AS slowest
    FROM cores
    GROUP BY capture_id, launch_number, core, is_mix
    HAVING max(cycles) > 0 AND (is_mix OR min(first_pass) = max(last_pass))
  ),

  spreads AS MATERIALIZED (
    FROM launches
    JOIN (SELECT capture_id, launch_number, max(slowest) AS slowest FROM sides GROUP BY ALL) AS side
      USING (capture_id, launch_number)
  ),

  kernels AS (
    SELECT
      {{ DEVICE }},
      kernel_name,
      count(*) AS launch_count,
      sum((
        least(slowest.cycles / core_mhz * 1000, duration_ns) * slowest.ratio / (1 + slowest.ratio)
      )::BIGINT) AS lost_ns,
      arg_max(slowest, (slowest.ratio, launch_number)) AS worst
    FROM spreads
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
ANTI JOIN spreads USING ({{ DEVICE }})
