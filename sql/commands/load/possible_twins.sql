-- The pairs of captures that could be one recording, at a glance: one of them is in `ids`, one has
-- no raw data, and nothing that both state tells them apart.
{% import 'macros/devices.sql' as devices %}
WITH
  formats AS (
    SELECT capture_id, bool_or(input_format = 'raw') IS TRUE AS is_raw
    FROM {{ ref('core.files') }}
    GROUP BY ALL
  ),

  devices AS (
    SELECT capture_id, list(device_id) AS device_ids
    FROM {{ ref('core.devices') }}
    WHERE device_id <> {{ devices.NONE }}
    GROUP BY ALL
  ),

  launches AS (
    SELECT capture_id, list(DISTINCT kernel_name) AS kernel_names
    FROM {{ ref('core.launches') }}
    GROUP BY ALL
  ),

  captures AS MATERIALIZED (
    SELECT
      capture_id, load_number, is_raw, device_ids, kernel_names, rank, pid, start_ns,
      coalesce(end_ns, {{ 2 ** 62 }}) AS end_ns,
      -- The profilers put the process and the time into the names of their folders.
      nullif(regexp_extract(name, '^PROF_\d{6}_\d{14,}_[0-9A-Z]+'), '') AS cann_name,
      nullif(regexp_extract(name, '\d+_\d{14,}_ascend_(pt|ms)'), '') AS framework_name
    FROM {{ ref('core.captures') }} AS capture
    JOIN formats USING (capture_id)
    LEFT JOIN {{ ref('core.processes') }} AS process USING (capture_id)
    LEFT JOIN devices USING (capture_id)
    LEFT JOIN launches USING (capture_id)
  )

SELECT
  own.capture_id,
  bool_or(own.kernel_names IS NOT NULL) AS has_launches,
  list(other.capture_id ORDER BY other.load_number) AS other_ids
FROM (FROM captures WHERE capture_id IN ({{ ids }})) AS own
JOIN captures AS other ON own.capture_id <> other.capture_id
WHERE NOT (own.is_raw AND other.is_raw)
  AND (other.load_number < own.load_number OR other.capture_id NOT IN ({{ ids }}))
  AND coalesce(
    list_has_any(own.kernel_names, other.kernel_names),
    own.start_ns <= other.end_ns + {{ 10 ** 6 }} AND other.start_ns <= own.end_ns + {{ 10 ** 6 }}
  )
  AND list_has_any(own.device_ids, other.device_ids) IS NOT FALSE
  {% for fact in ('rank', 'pid', 'cann_name', 'framework_name') %}
  AND (own.{{ fact }} = other.{{ fact }}) IS NOT FALSE
  {% endfor %}
GROUP BY own.capture_id, own.load_number
ORDER BY own.load_number
