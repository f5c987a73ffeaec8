-- Memory bandwidth by stream. The settings name the slots in use. A 950 has it for each die, from
-- the third slot on.
-- Into: core.samples.
-- Needs: raw.qos or raw.die_qos.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.qos'), 'tick') }}
    UNION ALL BY NAME
    {{ sampling.timed(ref('raw.die_qos'), 'tick') }}
  ),

  dies AS (
    SELECT records.*, CASE scheduler WHEN 'wide_stars' THEN head >> 10 END AS die
    FROM records
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('die') }} FROM dies WHERE (die <= 1) IS NOT FALSE
  ),

  names AS (
    SELECT capture_id, device_id, unnest(events) AS name, generate_subscripts(events, 1) AS place
    FROM (
      SELECT capture_id, device_id, string_split(sample ->> '$.qosEvents', ',') AS events
      FROM {{ ref('raw.folder_metadata') }}
    )
  ),

  rates AS (
    SELECT
      *,
      [mib_per_s_{{ range(10) | join(', mib_per_s_') }}] AS slots,
      slots[place + CASE WHEN die IS NULL THEN 0 ELSE 2 END] AS mib_per_s
    FROM intervals
    JOIN names USING (capture_id, device_id)
    WHERE name <> ''
  )

{{ sampling.samples(
  'rates', {'_bandwidth': 'mib_per_s::DOUBLE * ' ~ sampling.GB_PER_MIB}, "'QoS ' || name",
  "concat('qos', '_die' || die)"
) }}
