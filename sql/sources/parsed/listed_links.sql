-- The rows of `communication_matrix.json` or `analysis.db`, unless their ops are another capture's.
-- Into: core.listed_links.
-- Storage: view.
-- Needs: raw.parsed_links.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  links AS (
    SELECT
      capture_id,
      {{ parsed.step_id('step') }} AS step_id,
      TRY_CAST(group_name AS UBIGINT) AS group_id,
      CASE WHEN regexp_matches(name, '-(top|middle|bottom|total)\d*$') THEN name END AS summary,
      CASE WHEN summary IS NULL THEN name ELSE nullif(link.op_name, '') END AS op_name,
      source_rank AS local_rank,
      target_rank AS remote_rank,
      transport,
      TRY_CAST(size_mb * 1e6 AS BIGINT) AS size_bytes,
      {{ parsed.exact_ns('transit_ms') }} AS transit_ns
    FROM {{ parsed.rows('parsed_links') }} AS link
    WHERE source_rank IS NOT NULL AND target_rank IS NOT NULL
  ),

  fitting AS (
    SELECT DISTINCT capture_id
    FROM links
    SEMI JOIN (SELECT capture_id, name AS op_name FROM {{ ref('core.collectives') }}) AS op
      USING (capture_id, op_name)
  )

FROM links
SEMI JOIN fitting USING (capture_id)
