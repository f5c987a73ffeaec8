-- The links of `communication_matrix.json` or `analysis.db`. For each step, group and type of op
-- they have a total, and some single ops, whose names show what it is a total of. Older files have
-- each op instead.
-- Grain: one row per group, type of op and link.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.parsed_links.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  listed AS (
    SELECT
      *,
      regexp_matches(name, '-(top|middle|bottom)\d*$') AS is_example,
      regexp_replace(name, '-\w+$|(_\d+){0,2}$', '') AS op_type,
      {{ parsed.op_stem("coalesce(nullif(op_name, ''), name)") }} AS stem
    FROM {{ parsed.rows('parsed_links') }} AS link
    WHERE {{ parsed.id('source_rank') }} IS NOT NULL
  )

SELECT
  capture_id,
  op_type,
  source_rank AS local_rank,
  {{ parsed.id('target_rank') }} AS remote_rank,
  min({{ parsed.known('transport') }}) AS link,
  list(DISTINCT stem) AS stems,
  TRY_CAST(sum(size_mb) FILTER (NOT is_example) * 1e6 AS BIGINT) AS size_bytes,
  TRY_CAST(sum(transit_ms) FILTER (NOT is_example) * 1e6 AS BIGINT) AS duration_ns
FROM listed
GROUP BY capture_id, group_name, op_type, source_rank, target_rank
