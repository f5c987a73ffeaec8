-- The share of each slice of time in which a device computed, or only communicated. Time counts
-- from the start of each capture, as everywhere in the report.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/columns.sql' as columns %}
WITH
  stretches AS (
    SELECT
      capture_id, device_id, start_ns - origin_ns AS offset_ns, duration_ns, is_communicating,
      is_computing OR is_running_unnamed AS computes
    FROM {{ ref('derived.timeline.activity') }} AS activity
    JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
    WHERE is_in_window AND {{ this.has_device() }}
  ),

  spans AS (
    SELECT
      capture_id, device_id,
      min(min(offset_ns)) OVER () AS first_ns,
      max(offset_ns + duration_ns) - first_ns AS span_ns,
      (max(max(offset_ns + duration_ns)) OVER () - first_ns) // {{ slices }} + 1 AS slice_ns
    FROM stretches
    GROUP BY capture_id, device_id
  ),

  pieces AS (
    SELECT
      capture_id, device_id, computes, slice_ns,
      offset_ns - first_ns AS from_ns,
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
  first_ns,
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
GROUP BY device_key, worker, replica_number, repeat_number, rank, device_id, first_ns, slice_ns
ORDER BY replica_number, rank, device_id, repeat_number, device_key
