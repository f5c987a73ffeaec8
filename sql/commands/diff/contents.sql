-- Each side's kind of device, and what its files can show.
-- Grain: one row per side with a device that ran ops.
-- Storage: temporary.
WITH
  kinds AS (
    SELECT
      side, capture_id, count(op_type) > 0 AS has_types, count(input_shapes) > 0 AS has_shapes,
      NOT bool_and(is_op) AS runs_unnamed
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
    GROUP BY ALL
  ),

  collectives AS (
    SELECT side, capture_id, true AS communicates, count(element_count) > 0 AS has_sizes
    FROM {{ ref('core.collectives') }}
    GROUP BY side, capture_id
  ),

  stated AS (
    SELECT
      side,
      capture_id,
      bool_or(capability = 'gpu') AS is_gpu,
      {% for what in ('kernels', 'collectives', 'copies', 'host') %}
      bool_or(capability = 'lacks_{{ what }}') AS lacks_{{ what }},
      {% endfor %}
    FROM {{ ref('core.capabilities') }}
    GROUP BY ALL
  ),

  captures AS (
    SELECT *, CASE WHEN is_gpu THEN 'GPU' ELSE 'NPU' END AS device_kind
    FROM {{ ref('v1.capture.captures') }} AS capture
    SEMI JOIN {{ ref('commands.diff.units') }} AS unit USING (side, capture_id)
    LEFT JOIN kinds USING (side, capture_id)
    LEFT JOIN collectives USING (side, capture_id)
    LEFT JOIN stated USING (side, capture_id)
  )

SELECT
  side,
  string_agg(DISTINCT device_kind, ' and ' ORDER BY device_kind) AS device_kind,
  string_agg(DISTINCT chip, ', ' ORDER BY chip) FILTER (is_gpu) AS gpu,
  bool_or(lacks_kernels) IS NOT TRUE AS has_kernels,
  list(DISTINCT rank ORDER BY rank) FILTER (lacks_kernels AND rank IS NOT NULL)
    AS ranks_without_kernels,
  bool_or(communicates) IS TRUE AS is_communicating,
  -- A table of ops that has no collective does not show that none ran.
  (bool_or(lacks_collectives) OR bool_or(lacks_host) AND NOT is_communicating) IS NOT TRUE
    AS has_collectives,
  bool_or(lacks_copies) IS NOT TRUE AS has_copies,
  bool_or(runs_unnamed) IS TRUE AS is_running_unnamed,
  -- Nor does it list a kernel whose op is unknown.
  has_copies OR is_running_unnamed AS has_unnamed,
  bool_and(has_types) AS has_types,
  bool_and(has_shapes) AS has_shapes,
  bool_and(has_sizes) AS has_sizes
FROM captures
GROUP BY side
