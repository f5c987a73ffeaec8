-- Users' markers and ranges, with the points that a device logged for them.
-- Grain: one row per marker or range.
-- Key: capture_id, marker_index.
-- Storage: stored.
-- Needs: raw.msproftx.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set MSTX, MARKER_POINT, RANGE_POINT = 1, 11, 12 %}
WITH
  -- A long text of mstx comes in segments.
  joined AS (
    SELECT
      capture_id,
      min(stream_offset) // 256 AS marker_index,
      info_type = {{ MSTX }} AS is_mstx,
      mark_id,
      marker_thread_id AS thread_id,
      string_agg(message, '' ORDER BY segment) AS message,
      {% for column in (
        'process_id', 'category', 'event_type', 'payload_type', 'payload_value', 'message_type',
        'domain_hash', 'begin_tick', 'end_tick',
      ) %}
      arg_min({{ column }}, segment) AS {{ column }},
      {% endfor %}
    FROM {{ ref('raw.msproftx') }} AS record
    WHERE info_type <= {{ MSTX }}
    GROUP BY
      capture_id, info_type, mark_id, marker_thread_id,
      CASE WHEN info_type = {{ MSTX }} THEN record.begin_tick ELSE stream_offset END
  ),

  on_devices AS (
    SELECT
      capture_id,
      iteration AS mark_id,
      true AS is_mstx,
      arg_min(device_id, at_ns) AS device_id,
      arg_min(stream_id, at_ns) AS stream_id,
      arg_min(task_id, at_ns) AS task_id,
      min(at_ns) AS device_start_ns,
      -- A graph passes the same points in every replay, and only the first pass is the marker's.
      coalesce(min(at_ns, 2)[2], min(at_ns)) AS second_ns
    FROM {{ ref('sources.msprof.device.step_points') }}
    WHERE point_id IN ({{ MARKER_POINT }}, {{ RANGE_POINT }})
    GROUP BY ALL
  )

SELECT
  marker.* EXCLUDE (event_type, domain_hash, begin_tick, end_tick),
  point.* EXCLUDE (capture_id, mark_id, is_mstx, second_ns),
  -- The vendor's word for how it was made.
  {{ lookup.enum_name('marker_kind', 'marker.event_type') }} AS kind,
  -- The name of its domain.
  CASE WHEN is_mstx THEN {{ dictionary.text('marker', 'domain_hash') }} END AS domain,
  -- When it began on the host.
  {{ ticks.to_ns('marker.begin_tick', 'host') }} AS start_ns,
  -- How long it lasted there.
  CASE
    WHEN marker.end_tick BETWEEN marker.begin_tick AND host.last_tick
      THEN {{ ticks.to_ns('marker.end_tick', 'host') }}
        - {{ ticks.to_ns('marker.begin_tick', 'host') }}
    ELSE 0
  END AS duration_ns,
  -- How long it lasted on the device.
  CASE WHEN marker.event_type IN (1, 2) THEN second_ns ELSE device_start_ns END - device_start_ns
    AS device_duration_ns
FROM joined AS marker
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
LEFT JOIN on_devices AS point USING (capture_id, mark_id, is_mstx)
WHERE {{ ticks.is_plausible('marker.begin_tick', 'host') }}
