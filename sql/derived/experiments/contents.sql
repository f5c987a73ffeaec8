-- What an experiment's kernels are, what they were given, and how busy the main one kept its pipes.
-- Grain: one row per experiment that has a kernel.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/columns.sql' as columns %}
WITH
  described AS (
    SELECT
      kernel.*,
      CASE
        WHEN launch.capture_id IS NULL THEN {{ columns.op('kind.op_type', 'kind.op_name') }}
        ELSE launch.kernel_name
      END AS op,
      op_name, input_shapes, input_data_types, soc_version,
      nullif(input_shapes, '') || coalesce(' ' || input_data_types, '') AS inputs,
      -- Fusing kernels changes what lies between them, and not the first input or the result.
      concat_ws(' ', split_part(input_shapes, ';', 1), split_part(input_data_types, ';', 1))
        AS first_input,
      split_part(output_shapes, ';', 1) AS first_output
    FROM {{ ref('derived.experiments.kernels') }} AS kernel
    LEFT JOIN {{ ref('core.task_kinds') }} AS kind
      ON kernel.capture_id = kind.capture_id AND kernel_id = task_kind_id
    LEFT JOIN {{ ref('core.launches') }} AS launch
      ON kernel.capture_id = launch.capture_id AND kernel_id = launch_number
  ),

  contents AS MATERIALIZED (
    SELECT
      capture_id,
      first(
        {
          'op': op, 'op_name': op_name, 'input_shapes': input_shapes,
          'input_data_types': input_data_types, 'launch_number': median_launch_number
        }
        ORDER BY total_ns DESC, kernel_id
      ) AS main,
      count(*) AS kernel_count,
      min(soc_version) AS soc_version,
      string_agg(DISTINCT op, ' ' ORDER BY op) AS ops,
      CASE WHEN count(inputs) > 0 THEN
        array_to_string(list_sort(list(DISTINCT inputs) FILTER (inputs IS NOT NULL)), ' + ')
      END AS all_inputs,
      CASE WHEN count(inputs) > 0 THEN concat_ws(
        ' to ', arg_min(first_input, first_place) FILTER (inputs IS NOT NULL),
        arg_max(first_output, last_place) FILTER (inputs IS NOT NULL)
      ) END AS ends
    FROM described
    GROUP BY capture_id
  ),

  pipes AS (
    SELECT capture_id, core, pipe, sum(busy_cycles) / nullif(sum(cycles), 0) AS busy_ratio
    FROM {{ ref('core.pipe_loads') }} AS pipe_load
    JOIN contents USING (capture_id)
    LEFT JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE CASE
      WHEN task_kind_id IS NULL THEN launch_number = main.launch_number
      ELSE op_name = main.op_name
        AND (input_shapes IS NOT DISTINCT FROM main.input_shapes)
        AND (input_data_types IS NOT DISTINCT FROM main.input_data_types)
    END
    GROUP BY ALL
  ),

  busiest AS (
    SELECT capture_id, max({'ratio': round(busy_ratio, 6), 'pipe': pipe}) AS busiest
    FROM pipes
    WHERE busy_ratio IS NOT NULL
    GROUP BY ALL
    -- Of only some pipes, the busiest says nothing.
    HAVING bool_or(pipe = 'mte2') AND bool_or(pipe IN ('cube', 'vec'))
  )

SELECT
  contents.* EXCLUDE (main),
  main.op AS main_kernel,
  -- Without the hash and the tiling key.
  regexp_replace(main.op, '(_[0-9a-f]{32}.*|_\d+)$', '') AS main_stem,
  main.input_shapes AS main_shapes,
  main.launch_number AS main_launch_number,
  busiest.busiest.pipe AS busiest_pipe,
  busiest.busiest.ratio AS busiest_pipe_ratio
FROM contents
LEFT JOIN busiest USING (capture_id)
