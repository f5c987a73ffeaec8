-- The cores' counters, where they were sampled and not read for each task.
-- Grain: one row per sample of a core.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.core_samples or raw.wide_core_samples.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.core_samples'), 'monotonic_ns') }}
    UNION ALL BY NAME
    {{ sampling.timed(ref('raw.wide_core_samples'), 'tick') }}
  ),

  sided AS (
    SELECT
      records.*, rated_mhz,
      contains(file.path, '/aiVectorCore.') OR (core_id > last_cube_id) IS TRUE AS is_vector
    FROM records
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    WHERE mode <> 0
  )

SELECT
  capture_id, device_id::INTEGER AS device_id, is_vector, core_id, first_ns, at_ns, rated_mhz,
  {{ sampling.interval('is_vector, core_id') }},
  cycles::HUGEINT AS cycles,
  {% for n in counters.SLOTS %}
  CASE WHEN slot_count > {{ n }} THEN coalesce(counter_{{ n }}, 0) ELSE 0 END::HUGEINT
    AS counter_{{ n }},
  {% endfor %}
FROM sided
QUALIFY at_ns >= first_ns
