-- The ACL calls that wait for the device, or that can compile.
-- Grain: one row per call.
-- Key: none.
-- Storage: stored.
{% import 'macros/clock.sql' as clock %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
WITH
  names AS (
    SELECT DISTINCT capture_id, type, name, contains(name, 'Compile') AS is_compiling
    FROM {{ ref('sources.msprof.host.call_names') }}
    WHERE level = {{ codes.ACL_LEVEL }}
      AND regexp_matches(name, '^acl(rtSynchronize|rtMemcpy(2d)?$|opCompile|rtcCompile)')
  )

SELECT
  capture_id,
  name,
  is_compiling,
  {{ clock.to_ns('begin_tick', 'host') }} AS start_ns,
  {{ clock.to_ns('end_tick', 'host') }} AS end_ns
FROM (FROM {{ ref('raw.api_event') }} WHERE level = {{ codes.ACL_LEVEL }}) AS api_call
JOIN names USING (capture_id, type)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
WHERE begin_tick <= end_tick
  AND {{ clock.is_plausible('begin_tick', 'host') }}
  AND {{ clock.is_plausible('end_tick', 'host') }}
