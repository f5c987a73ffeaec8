-- What is known of each address of a launch's code, over its chosen cores.
-- Grain: one row per launch and address.
-- Key: capture_id, launch_number, address.
{% set ADDRESS = 'capture_id, launch_number, address' %}
WITH
  listed AS (
    SELECT
      {{ ADDRESS }},
      sum(execution_count) AS execution_count,
      sum(cycles) AS cycles,
      sum(CASE role WHEN 'work' THEN held_cycles ELSE held_cycles * 0 END)
        FILTER (NOT lacks_busiest_cores) AS busy_cycles,
      sum(held_cycles) - busy_cycles AS wait_cycles
    FROM {{ ref('core.instructions') }} AS instruction
    JOIN (
      SELECT capture_id, launch_number, lacks_busiest_cores FROM {{ ref('core.launches') }}
    ) AS launch USING (capture_id, launch_number)
    WHERE is_chosen
    GROUP BY {{ ADDRESS }}
  ),

  -- The vendor's parser removes the blocks' ends, so a function's last ends at the next one.
  blocks AS (
    SELECT
      {{ ADDRESS }}, execution_count,
      coalesce(
        address + size_bytes,
        lead(address) OVER (PARTITION BY capture_id, launch_number, map_file ORDER BY address),
        {{ 2 ** 62 }}
      ) AS end_address
    FROM {{ ref('core.basic_blocks') }}
    WHERE address IS NOT NULL
  ),

  counted AS (
    SELECT own.capture_id, own.launch_number, own.address, execution_count
    FROM (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own
    ASOF JOIN blocks
      ON own.capture_id = blocks.capture_id AND own.launch_number = blocks.launch_number
      AND own.address >= blocks.address
    WHERE own.address < end_address
  ),

  sampled AS (
    SELECT
      {{ ADDRESS }},
      sum(sample_count) AS sample_count,
      coalesce(sum(sample_count) FILTER (reason <> 'active'), 0) AS stalled_sample_count
    FROM {{ ref('core.pc_samples') }}
    WHERE address IS NOT NULL
    GROUP BY ALL
  )

SELECT
  {{ ADDRESS }},
  coalesce(listed.execution_count, counted.execution_count) AS execution_count,
  cycles, busy_cycles, wait_cycles, sample_count, stalled_sample_count
FROM listed
FULL JOIN counted USING ({{ ADDRESS }})
FULL JOIN sampled USING ({{ ADDRESS }})
