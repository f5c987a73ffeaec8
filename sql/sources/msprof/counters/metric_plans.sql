-- How each metric follows from a device's counter slots.
-- Grain: one row per metric of one kind of core.
-- Key: capture_id, device_id, side, position.
-- Storage: stored.
-- Needs: sources.msprof.counters.core_counters.
{% import 'sources/msprof/macros/plans.sql' as plans %}
WITH
  sides AS (
    SELECT
      device.capture_id,
      device.device_id,
      layout.side,
      family,
      CASE WHEN is_vector THEN vector_metric_group ELSE cube_metric_group END AS metric_group,
      CASE WHEN is_vector THEN vector_events ELSE cube_events END AS events,
      CASE WHEN is_vector THEN vector_core_count ELSE cube_core_count END AS core_count,
      layout.position AS side_position,
      coalesce(layout.column_prefix, '') AS prefix,
      layout.time_header
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    JOIN {{ ref('data.core_sides') }} AS layout USING (family)
    WHERE capture_id IN (SELECT capture_id FROM {{ ref('sources.msprof.counters.core_counters') }})
  ),

  {{ plans.of_sides("WHERE list_contains(string_split(metric.sides, ' '), side)") }}
