-- What a call of a job's kernel moved and computed, by its counters, and the size of its tensors.
-- Grain: one row per side, kind of kernel and quantity that is known.
{% import 'macros/shapes.sql' as shapes %}
WITH
  cores AS (
    SELECT
      side, capture_id, item AS task_kind_id, core,
      {% for metric in (
        'read_main_memory', 'write_main_memory', 'main_mem_read_bw', 'main_mem_write_bw',
        'total_cycles', 'core_time', 'cube_fops', 'vector_fops'
      ) %}
      max(total / nullif(reading_count, 0)) FILTER (metric = '{{ metric }}') AS {{ metric }},
      {% endfor %}
    FROM {{ ref('commands.diff.kernels.readings') }}
    WHERE core <> 'all'
    GROUP BY ALL
  ),

  frequencies AS (
    SELECT side, capture_id, max(rated_mhz) AS mhz FROM {{ ref('core.devices') }} GROUP BY ALL
  ),

  -- A bandwidth is that of one core, so it holds for the time of all cores together.
  amounts AS (
    SELECT
      side, capture_id, task_kind_id,
      coalesce(total_cycles / nullif(mhz, 0) / 1e6, core_time * block_count / 1e9) AS core_seconds,
      CASE WHEN read_main_memory IS NULL THEN 'rates' ELSE 'counts' END AS byte_method,
      greatest(block_count + coalesce(mix_block_count, 0), 1) AS blocks,
      coalesce(read_main_memory, main_mem_read_bw * 2 ** 30 * core_seconds) AS read_bytes,
      coalesce(write_main_memory, main_mem_write_bw * 2 ** 30 * core_seconds) AS written_bytes,
      CASE core
        WHEN 'cube' THEN cube_fops
        WHEN 'vector' THEN vector_fops
        ELSE cube_fops + vector_fops
      END AS operations
    FROM cores
    JOIN {{ ref('core.task_kinds') }} AS kind USING (side, capture_id, task_kind_id)
    LEFT JOIN frequencies USING (side, capture_id)
  ),

  tensors AS (
    SELECT
      side, capture_id, task_kind_id, role, ({{ shapes.parsed('shape') }})[1] AS dimensions,
      {{ shapes.elements('dimensions') }} AS element_count
    FROM {{ ref('core.tensors') }}
    WHERE shape <> ''
  )

{% for quantity in ('read_bytes', 'written_bytes', 'operations') %}
SELECT
  side, capture_id, task_kind_id, '{{ quantity }}' AS quantity,
  {{ "'counts'" if quantity == 'operations' else 'min(byte_method)' }} AS method,
  sum({{ quantity }}) AS amount, max(blocks) AS block_count
FROM amounts
GROUP BY side, capture_id, task_kind_id
HAVING count({{ quantity }}) = count(*)
UNION ALL
{% endfor %}
-- One implementation may return more than another, such as a mask, so the largest output counts.
SELECT
  side, capture_id, task_kind_id, role || '_elements', 'shapes',
  CASE role WHEN 'input' THEN sum(element_count) ELSE max(element_count) END, 0
FROM tensors
GROUP BY side, capture_id, task_kind_id, role
HAVING count(element_count) = count(*)
