-- How each metric follows from a sampled core's slots. As in the vendor's reports, a core gets all
-- metrics of its group, by the formula for its own kind where there is one.
-- Grain: one row per metric of one kind of core.
-- Key: capture_id, device_id, side, position.
-- Storage: temporary.
-- Needs: sources.msprof.samples.cores.counts.
{% import 'sources/msprof/macros/plans.sql' as plans %}
WITH
  sides AS (
    SELECT
      capture_id, device_id, family, '' AS prefix, '' AS time_header,
      main.side AS main_side,
      CASE WHEN is_vector THEN 'vector' ELSE main_side END AS side,
      is_vector::INTEGER AS side_position,
      CASE WHEN is_vector THEN vector_metric_group ELSE cube_metric_group END AS metric_group,
      CASE WHEN is_vector THEN vector_events ELSE cube_events END AS events,
      1 AS core_count
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    JOIN (SELECT family, side FROM {{ ref('data.core_sides') }} WHERE NOT is_vector) AS main
      USING (family)
    JOIN (
      SELECT DISTINCT capture_id, device_id, is_vector
      FROM {{ ref('sources.msprof.samples.cores.counts') }}
    ) AS sampled USING (capture_id, device_id)
  ),

  {{ plans.of_sides("QUALIFY row_number() OVER (
      PARTITION BY capture_id, device_id, side, metric.metric
      ORDER BY contains(metric.sides, side) DESC, contains(metric.sides, main_side) DESC, position
    ) = 1") }}
