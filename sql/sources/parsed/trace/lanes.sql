-- What the names of the lanes tell. opprof's own traces put spans that overlap on extra lanes,
-- which are named after the first, as in `Thread 7 (2)`.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: temporary.
-- Needs: raw.parsed_events.
WITH
  described AS (
    SELECT
      capture_id,
      pid,
      tid,
      regexp_replace(min(value) FILTER (name = 'thread_name'), ' \(\d+\)$', '') AS lane_name,
      TRY_CAST(min(value) FILTER (name = 'thread_sort_index') AS BIGINT) AS sort_index
    FROM {{ ref('sources.parsed.trace.metadata') }}
    WHERE starts_with(name, 'thread_')
    GROUP BY ALL
  )

SELECT
  capture_id,
  pid,
  tid,
  {% for name, pattern in {
    'thread_id': '^Thread (\\d+)$', 'plane_id': '^Plane (\\d+)$', 'model_id': 'Model ID:(\\d+)',
  }.items() %}
  TRY_CAST(regexp_extract(lane_name, '{{ pattern }}', 1) AS BIGINT) AS {{ name }},
  {% endfor %}
  -- Older releases only count the groups.
  nullif(regexp_extract(lane_name, '^Group (\d{1,3}|(.*?))( Aicpu)? Communication$', 2), '')
    AS group_name,
  ends_with(lane_name, ' Aicpu Communication') AS is_fused,
  -- A group's lane comes before those of its planes. Before CANN 7.0 all groups share theirs.
  coalesce(
    max(CASE WHEN ends_with(lane_name, 'Communication') THEN coalesce(sort_index, tid) END) OVER (
      PARTITION BY capture_id, pid ORDER BY coalesce(sort_index, tid)
    ),
    -1
  ) AS group_lane
FROM described
