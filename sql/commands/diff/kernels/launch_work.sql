-- What all blocks of a launch moved and computed together, as a mean over a kernel's launches. A
-- quantity is unknown unless every block and core shows it.
-- Grain: one row per side, kernel of an operator capture and quantity that is known.
WITH
  cores AS (
    SELECT
      side, capture_id, item AS launch_number, core,
      max(reading_count) AS row_count,
      max(block_count) AS block_count,
      {% for metric in (
        'read_main_memory_datas', 'write_main_memory_datas', 'main_mem_read_bw',
        'main_mem_write_bw', 'time', 'cube_fops', 'vec_fops'
      ) %}
      max(total) FILTER (metric = '{{ metric }}' AND reading_count = most_readings)
        AS {{ metric }}_total,
      {% endfor %}
    FROM (
      SELECT
        *, max(reading_count) OVER (PARTITION BY side, capture_id, item, core) AS most_readings
      FROM {{ ref('commands.diff.kernels.readings') }}
    ) AS reading
    GROUP BY ALL
  ),

  -- A chip with one kind of core counts all blocks together, and gives rates in place of bytes.
  amounts AS (
    SELECT
      side, capture_id, launch_number, core, row_count, block_count,
      unnest(['read_bytes', 'written_bytes', 'operations']) AS quantity,
      unnest([
        {% for way in ('read', 'write') %}
        CASE core
          WHEN 'core' THEN main_mem_{{ way }}_bw_total * time_total * 2 ** 30 / 1e9
          ELSE {{ way }}_main_memory_datas_total
        END,
        {% endfor %}
        CASE core
          WHEN 'cube' THEN cube_fops_total
          WHEN 'vector' THEN vec_fops_total
          ELSE cube_fops_total + vec_fops_total
        END
      ]) AS amount
    FROM cores
  ),

  launches AS (
    SELECT
      side, kernel_name, quantity, sum(amount) AS total,
      greatest(sum(row_count), block_dim) AS block_total
    FROM amounts
    JOIN {{ ref('core.launches') }} AS launch USING (side, capture_id, launch_number)
    GROUP BY side, capture_id, launch_number, kernel_name, quantity, block_dim
    HAVING count(amount) = count(*)
      AND (max(block_count) >= block_dim OR bool_and(core = 'core')) IS NOT FALSE
  )

SELECT
  side, kernel_name, quantity, 'counts' AS method, avg(total) AS amount,
  avg(block_total) AS block_count
FROM launches
GROUP BY side, kernel_name, quantity
