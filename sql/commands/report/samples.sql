-- The series that data/series.csv gives a chart, of the host and of the device that has the most
-- series. Each slice of time has the mean of its samples, or the sum of what they count. A series
-- of many components is one line: their sum if it is a bandwidth or a count, and else their mean.
-- Lines that stay at 0 are left out of a chart that has others.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/series.sql' as series %}
{% set MOST_COMPONENTS = 2 %}
{% set CHARTS = table('series') | map(attribute='chart') | select | unique | map('literal') %}
WITH
  charted AS MATERIALIZED (
    SELECT
      capture_id, device_id, series, component, value,
      unit = 'count' AND shape IN {{ series.RATES }} AS is_counted,
      at_ns - CASE WHEN shape IN {{ series.RATES }} THEN interval_ns // 2 ELSE 0 END AS at_ns
    FROM {{ ref('core.samples') }} AS sample
    JOIN (FROM {{ ref('data.series') }} WHERE chart IS NOT NULL) AS known USING (series)
    WHERE {{ this.has_device() }}
  ),

  owners AS (
    SELECT DISTINCT ON (device_id IS NULL) capture_id, device_id
    FROM charted
    LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
    GROUP BY capture_id, device_id, rank
    ORDER BY count(DISTINCT series) DESC, rank, device_id, capture_id
  ),

  sliced AS (
    SELECT
      charted.*,
      at_ns - host.start_ns AS offset_ns,
      (max(offset_ns) OVER () - min(offset_ns) OVER ()) // {{ slices }} + 1 AS slice_ns,
      count(DISTINCT component) OVER (PARTITION BY charted.device_id, series) AS component_count
    FROM charted
    JOIN owners
      ON charted.capture_id = owners.capture_id
      AND (charted.device_id IS NOT DISTINCT FROM owners.device_id)
    JOIN {{ ref('core.processes') }} AS host ON charted.capture_id = host.capture_id
    WHERE offset_ns >= 0
  ),

  means AS (
    SELECT
      capture_id, device_id, series, component, component_count,
      offset_ns // slice_ns * slice_ns + slice_ns // 2 AS middle_ns,
      CASE WHEN bool_or(is_counted) THEN sum(value) ELSE avg(value) END AS value
    FROM sliced
    GROUP BY ALL
  ),

  named AS (
    SELECT
      *,
      CASE
        WHEN counter = '*' THEN component
        WHEN component_count > {{ MOST_COMPONENTS }} AND unit IN ('GB/s', 'count')
          THEN 'sum of ' || component_count
        WHEN component_count > {{ MOST_COMPONENTS }} THEN 'mean of ' || component_count
        WHEN component_count > 1 THEN component
      END AS part
    FROM means
    JOIN {{ ref('data.series') }} AS known USING (series)
  ),

  points AS (
    SELECT
      capture_id, device_id, chart, unit, series, part, middle_ns,
      avg(value) * CASE WHEN starts_with(part, 'sum of') THEN max(component_count) ELSE 1 END
        AS value
    FROM named
    GROUP BY capture_id, device_id, chart, unit, series, part, middle_ns
  ),

  lines AS (
    SELECT
      capture_id, device_id, chart, unit,
      {{ columns.key('device', 'points', 'device_id') }} AS device_key,
      series || coalesce(' (' || part || ')', '') AS line,
      list(middle_ns ORDER BY middle_ns) AS offset_ns,
      list(value ORDER BY middle_ns) AS readings,
      max(max(value)) OVER (PARTITION BY device_id, chart) > 0 AS is_used
    FROM points
    GROUP BY capture_id, device_id, chart, unit, series, part
    QUALIFY max(value) > 0 OR NOT is_used
  )

SELECT
  CASE WHEN device_id IS NOT NULL THEN {{ this.worker('workers', 'device_id') }} END AS device,
  chart, unit, is_used, line, offset_ns, readings
FROM lines
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
ORDER BY device_id NULLS LAST, list_position([{{ CHARTS | join(', ') }}], chart), line
