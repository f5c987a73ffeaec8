-- The sizes of `communication.json` or `analysis.db`. The latter has zeros for no packets.
-- Into: core.collective_packets.
-- Storage: view.
-- Needs: raw.parsed_packets.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  op.capture_id,
  collective_index,
  transport,
  TRY_CAST(size_mb * 1e6 AS BIGINT) AS size_bytes,
  {{ parsed.exact_ns('listed.transit_ms') }} AS transit_ns,
  CASE WHEN packet_count > 0 THEN TRY_CAST(packet_mb * 1e6 AS BIGINT) END AS packet_bytes,
  packet_count,
  {{ parsed.exact_ns('packet_ms') }} AS packet_ns
FROM {{ ref('raw.parsed_packets') }} AS listed
JOIN {{ ref('sources.parsed.tables.timed_collectives') }} AS op
  ON listed.capture_id = op.capture_id
  AND listed.name = op.name
  AND {{ parsed.known('listed.group_name') }} IS NOT DISTINCT FROM op.group_name
  AND {{ parsed.step_id('listed.step') }} IS NOT DISTINCT FROM op.step_id
