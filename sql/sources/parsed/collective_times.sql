-- The times of `communication.json` or `analysis.db`.
-- Into: core.collective_times.
-- Storage: view.
-- Needs: raw.parsed_collective_times.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  collective_index,
  step_id,
  TRY_CAST(group_name AS UBIGINT) AS group_id,
  start_ns,
  {% for part in ('elapsed', 'transit', 'wait', 'synchronization') %}
  {{ parsed.exact_ns(part ~ '_ms') }} AS {{ part }}_ns,
  {% endfor %}
FROM {{ ref('sources.parsed.tables.timed_collectives') }}
