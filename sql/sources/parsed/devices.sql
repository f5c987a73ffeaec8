-- The devices that any row is of. The vendor begins a frequency's series with the rated one.
-- Into: core.devices.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
{% set OVERLAP = "phase = 'X' AND name IN ('Computing', 'Communication', 'Free')" %}
WITH
  used AS (
    {% for step in ('launched_tasks', 'samples', 'allocations') %}
    SELECT DISTINCT capture_id, device_id FROM {{ ref('sources.parsed.merging.' ~ step) }}
    UNION
    {% endfor %}
    SELECT capture_id, only_device_id
    FROM {{ ref('sources.parsed.merging.usual_devices') }}
    WHERE only_device_id IS NOT NULL
  ),

  frequencies AS (
    SELECT capture_id, device_id, min(at_ns) AS first_reading_ns, nullif(max(value), 0) AS rated_mhz
    FROM {{ ref('sources.parsed.merging.samples') }}
    WHERE series = 'core_frequency'
    GROUP BY ALL
  ),

  ranks AS (
    SELECT capture_id, device_id, min({{ parsed.small_id('rank') }}) AS rank
    FROM {{ ref('raw.sqlite_rank_device_map') }}
    GROUP BY ALL
  ),

  overlaps_drawn AS (
    SELECT
      capture_id,
      'Free' NOT IN (arg_min(name, start_ns), arg_max(name, start_ns + duration_ns))
        AS has_overlap_within_ops
    FROM {{ trace.events(OVERLAP) }} AS event
    WHERE process_name = 'Overlap Analysis'
    GROUP BY ALL
    HAVING count(DISTINCT pid) = 1
  )

SELECT
  capture_id, used.device_id, chip, end_ns, first_reading_ns, rated_mhz, has_overlap_within_ops,
  coalesce(profile.rank, ranks.rank, profile.listed_rank) AS rank
FROM used
SEMI JOIN (FROM {{ ref('sources.parsed.files') }} WHERE is_alone) AS own USING (capture_id)
JOIN {{ ref('sources.parsed.merging.profiles') }} AS profile USING (capture_id)
LEFT JOIN frequencies USING (capture_id, device_id)
LEFT JOIN overlaps_drawn USING (capture_id)
LEFT JOIN ranks USING (capture_id, device_id)
WHERE used.device_id IS NOT NULL
