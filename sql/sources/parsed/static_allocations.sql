-- The rows of `static_op_mem.csv`.
-- Into: core.static_allocations.
-- Needs: raw.parsed_static_memory.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  row_index AS position,
  nullif(coalesce(name, 'N/A'), 'TOTAL') AS op_name,
  graph_id,
  nullif(subgraph, '0') AS subgraph,
  {{ parsed.id('first_node', 2 ** 32 - 1) }} AS first_node,
  {{ parsed.id('last_node') }} AS last_node,
  {{ parsed.id('TRY_CAST(size_kb * 1024 AS BIGINT)', 2 ** 48) }} AS size_bytes
FROM {{ parsed.rows('parsed_static_memory') }} AS block
