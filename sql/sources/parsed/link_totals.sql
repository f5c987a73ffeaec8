-- The links to other ranks, with the collectives that used them.
-- Into: core.link_totals.
-- Needs: raw.parsed_links.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  links AS MATERIALIZED (
    SELECT *, row_number() OVER () AS link_number
    FROM {{ ref('sources.parsed.tables.links') }}
    WHERE local_rank <> remote_rank
  ),

  ops AS (
    SELECT
      capture_id, device_id, group_id, {{ parsed.op_stem('name') }} AS stem, count(*) AS op_count
    FROM {{ ref('core.collectives') }}
    GROUP BY ALL
  ),

  -- The file does not name its device.
  users AS (
    SELECT
      link_number, min(device_id) AS device_id, sum(op_count)::BIGINT AS op_count,
      CASE WHEN min(group_id) = max(group_id) THEN min(group_id) END AS group_id
    FROM (SELECT capture_id, link_number, unnest(stems) AS stem FROM links) AS named
    JOIN ops USING (capture_id, stem)
    GROUP BY link_number
    HAVING min(ops.device_id) = max(ops.device_id)
  )

SELECT
  capture_id, device_id, group_id, op_type, remote_rank, link, op_count, size_bytes, duration_ns
FROM links
JOIN users USING (link_number)
