-- The share of each slice of time in which a device computed, or only communicated. Time counts
-- from each device's first work, since the clocks of hosts need not agree.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/columns.sql' as columns %}
WITH
  stretches AS (
    SELECT
      capture_id, device_id, start_ns, duration_ns, is_communicating,
      is_computing OR is_running_unnamed AS computes
    FROM {{ ref('derived.timeline.activity') }}
    WHERE is_in_window AND {{ this.has() }}
  ),

  spans AS (
    SELECT
      capture_id, device_id,
      min(start_ns) AS origin_ns,
      max(start_ns + duration_ns) - origin_ns AS span_ns,
      max(span_ns) OVER () // {{ slices }} + 1 AS slice_ns
    FROM stretches
    GROUP BY capture_id, device_id
  ),

  pieces AS (
    SELECT
      capture_id, device_id, computes, slice_ns,
      start_ns - origin_ns AS from_ns,
      from_ns + duration_ns AS until_ns,
      unnest(range(from_ns // slice_ns, until_ns // slice_ns + 1)) AS slice
    FROM stretches JOIN spans USING (capture_id, device_id)
    WHERE computes OR is_communicating
  ),

  shares AS (
    SELECT
      capture_id, device_id, slice, computes,
      sum(least(until_ns, (slice + 1) * slice_ns) - greatest(from_ns, slice * slice_ns)) AS busy_ns
    FROM pieces
    GROUP BY ALL
  ),

  slices AS (
    SELECT *, unnest(range((span_ns + slice_ns - 1) // slice_ns)) AS slice FROM spans
  )

SELECT
  {{ this.worker('workers', 'device_id') }}
    || coalesce(', capture ' || nullif(repeat_number, 1), '') AS device,
  slice_ns,
  {% for name in ('computing', 'communicating') %}
  list(
    round(coalesce({{ name }}.busy_ns, 0) / least(slice_ns, span_ns - slice * slice_ns), 3)
    ORDER BY slice
  ) AS {{ name }}{{ ',' if not loop.last }}
  {% endfor %}
FROM slices
JOIN (
  SELECT
    capture_id, device_id, rank,
    {{ columns.key('device', 'device', 'device_id') }} AS device_key
  FROM {{ ref('derived.devices') }} AS device
) AS device USING (capture_id, device_id)
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
LEFT JOIN (FROM shares WHERE computes) AS computing USING (capture_id, device_id, slice)
LEFT JOIN (FROM shares WHERE NOT computes) AS communicating USING (capture_id, device_id, slice)
GROUP BY device_key, worker, replica_number, repeat_number, rank, device_id, slice_ns
ORDER BY replica_number, rank, device_id, min(origin_ns)
