-- What both sides have, and so which work is compared and how finely it is matched.
-- Grain: one row.
SELECT
  -- Each kind of device has kernels of its own, and so has each generation of GPU.
  count(DISTINCT device_kind) = 2 OR count(DISTINCT gpu) = 2 AS is_by_operator,
  bool_and(has_kernels) IS NOT FALSE AS has_kernels,
  (bool_and(has_collectives) OR NOT bool_or(is_communicating)) IS NOT FALSE AS has_collectives,
  (bool_and(has_unnamed) OR NOT bool_or(is_running_unnamed)) IS NOT FALSE AS has_unnamed,
  bool_and(has_copies) IS NOT FALSE AS has_copies,
  count(DISTINCT (contents.has_kernels, contents.has_copies)) = 1 AS has_like_causes,
  bool_and(has_types) IS NOT FALSE AS has_types,
  bool_and(has_types AND has_shapes) IS NOT FALSE AS has_shapes,
  bool_and(has_sizes) IS NOT FALSE AS has_sizes,
  (SELECT count(DISTINCT side) = 2 FROM {{ ref('derived.framework.task_ranges') }}) AS has_ranges,
  (
    SELECT count(DISTINCT input_format) > 1 FROM {{ ref('v1.capture.captures') }}
  ) AS has_other_formats
FROM {{ ref('commands.diff.contents') }} AS contents
