-- Whether the sides did other work. An optimisation can cut any one count by much, so they are
-- judged together. docs/reference/diff.md gives the reasons.
-- Grain: one row per kernel that both sides have, or one for a whole iteration or job.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/work.sql' as work %}
{% set COUNTED = ('written_bytes', 'read_bytes', 'operations') %}
{% set SHAPED = ('output_elements', 'input_elements') %}
WITH
  totals AS MATERIALIZED (
    FROM {{ ref('commands.diff.kernels.work_totals') }}
  ),

  paired AS (
    SELECT
      base.kernel, base.quantity, base.method, base.total AS base_total, new.total AS new_total,
      base.call_count <> new.call_count AS is_regrouped,
      new.total < base.total AS has_fallen,
      -- Fusing some kernels into one saves about that many times the bytes.
      greatest(CASE
        WHEN has_fallen THEN base.call_count / new.call_count ELSE new.call_count / base.call_count
      END, 1) AS fusion_factor,
      greatest(base.total, new.total, 1) / greatest(least(base.total, new.total), 1)
        AS whole_factor,
      CASE
        -- The tensors of several kernels include those that they pass to each other.
        WHEN base.method = 'shapes' AND (is_regrouped OR {{ not basis.is_lone }}) THEN greatest(
          base.least_total / greatest(new.total, 1),
          new.least_total / greatest(base.total, 1),
          CASE
            WHEN NOT is_regrouped AND whole_factor >= {{ threshold('work', 'both_factor') }}
              OR base.quantity = 'input_elements'
              AND whole_factor >= {{ threshold('work', 'sole_factor') }} THEN whole_factor
            ELSE 1
          END
        )
        -- A block that does nothing still fetches its code and its arguments.
        WHEN CASE WHEN has_fallen THEN base.total / base.blocks ELSE new.total / new.blocks END
          <= {{ threshold('work', 'idle_amount') }} AND base.method <> 'shapes' THEN NULL
        ELSE whole_factor
      END AS factor
    FROM (FROM totals WHERE side = 'base') AS base
    JOIN (FROM totals WHERE side = 'new') AS new
      ON base.kernel IS NOT DISTINCT FROM new.kernel
      AND base.quantity = new.quantity
      AND base.method = new.method
  ),

  signs AS (
    SELECT
      kernel,
      {% for quantity in COUNTED + SHAPED %}
      round(max(base_total) FILTER (quantity = '{{ quantity }}'), 3) AS base_{{ quantity }},
      round(max(new_total) FILTER (quantity = '{{ quantity }}'), 3) AS new_{{ quantity }},
      max(factor) FILTER (quantity = '{{ quantity }}') AS {{ quantity }}_factor,
      {% endfor %}
      bool_or(is_regrouped) AS is_regrouped,
      max(fusion_factor) FILTER (quantity = 'written_bytes') AS fusion_factor,
      bool_or(method <> 'shapes') AS has_counts,
      bool_or(method = 'shapes') AS has_shapes,
      -- The factors of the counts that moved each way, the largest first.
      {% for name, way in (('falls', 'has_fallen'), ('rises', 'NOT has_fallen')) %}
      list(factor ORDER BY factor DESC)
        FILTER (method <> 'shapes' AND factor IS NOT NULL AND {{ way }}) AS {{ name }},
      {% endfor %}
      CASE WHEN falls IS NULL THEN rises WHEN rises IS NULL THEN falls END AS all_factors
    FROM paired
    GROUP BY kernel
  ),

  {% if basis.has_launches %}
  types AS (
    SELECT NULL::VARCHAR AS base_data_types, NULL::VARCHAR AS new_data_types, false AS is_retyped
  ),
  {% else %}
  -- The first input and output show the precision. Others can be indices, masks or a workspace.
  types AS (
    SELECT
      {% for side in ('base', 'new') %}
      list(DISTINCT data_type ORDER BY data_type) FILTER (side = '{{ side }}') AS {{ side }}_types,
      array_to_string({{ side }}_types, ', ') AS {{ side }}_data_types,
      {% endfor %}
      -- Separate kernels may hand their results on in another type.
      CASE
        WHEN {{ basis.is_lone }} THEN base_types <> new_types
        ELSE NOT (list_has_all(base_types, new_types) OR list_has_all(new_types, base_types))
      END AS is_retyped
    FROM {{ ref('core.tensors') }} AS tensor
    SEMI JOIN {{ ref('commands.diff.kernels.tasks') }} AS task
      USING (side, capture_id, task_kind_id)
    WHERE position = 0 AND shape <> '' AND data_type <> ''
  ),
  {% endif %}

  {% if basis.has_launches and not iterations %}
  times AS (
    SELECT side, kernel, mean_ns FROM {{ ref('commands.diff.kernels.times') }}
  ),
  {% else %}
  times AS (
    SELECT side, NULL::VARCHAR AS kernel, sum(duration_ns * weight) AS mean_ns
    FROM {{ ref('commands.diff.loops.counted_calls') }}
    WHERE kind = 'compute'
    GROUP BY side
  ),
  {% endif %}

  gains AS (
    SELECT
      kernel,
      max(mean_ns) FILTER (side = 'base') / nullif(max(mean_ns) FILTER (side = 'new'), 0) AS speedup
    FROM times
    GROUP BY kernel
    HAVING count(*) = 2
  )

SELECT
  gains.kernel,
  {% for quantity in COUNTED + SHAPED + ('data_types',) %}
  base_{{ quantity }},
  new_{{ quantity }},
  {% endfor %}
  speedup,
  CASE WHEN len(all_factors) = 2 THEN all_factors[2] / coalesce(fusion_factor, 1) END
    AS both_factor,
  CASE
    WHEN output_elements_factor >= {{ threshold('work', 'shape_factor') }} THEN 'differs'
    WHEN input_elements_factor >= {{ threshold('work', 'shape_factor') }} AND (
      {{ basis.is_lone and basis.has_same_kernel }} OR output_elements_factor IS NULL
      OR input_elements_factor >= {{ threshold('work', 'all_factor') }}
    ) THEN 'differs'
    WHEN {{ work.counts_differ(
      'all_factors', 'both_factor', 'greatest(falls[2], rises[2])',
      'CASE WHEN NOT is_regrouped THEN written_bytes_factor END',
      'CASE WHEN len(all_factors) = 1 THEN all_factors[1] END'
    ) }} THEN 'differs'
    WHEN is_retyped OR input_elements_factor >= {{ threshold('work', 'shape_factor') }}
      OR all_factors[3] >= {{ threshold('work', 'notable_factor') }}
      OR both_factor >= {{ threshold('work', 'all_factor') }}
      OR written_bytes_factor >= {{ threshold('work', 'all_factor') }} AND NOT is_regrouped
      OR greatest(falls[1], rises[1]) >= {{ threshold('work', 'one_factor') }} THEN 'doubtful'
    WHEN has_counts OR has_shapes THEN 'compatible'
    ELSE 'unknown'
  END AS status,
  -- Shapes do not show a kernel that ends early, so without counts a great gain is itself a sign.
  has_counts IS NOT TRUE AND speedup >= {{ threshold('work', 'both_factor') }} AS is_gain_doubtful,
  has_counts IS NOT TRUE AND speedup >= CASE
    WHEN has_shapes THEN {{ threshold('work', 'sole_factor') }}
    ELSE {{ threshold('work', 'one_factor') }}
  END AS is_gain_incredible
FROM gains
LEFT JOIN signs ON gains.kernel IS NOT DISTINCT FROM signs.kernel
CROSS JOIN types
ORDER BY gains.kernel
