-- What a benchmark's loop is looked for in: a job's ops, or else an operator capture's launches.
-- Grain: one row per side and execution or launch.
{% if basis.has_jobs %}
FROM {{ ref('commands.diff.chosen_work') }}
{% else %}
-- The kernels of one iteration can have been collected one by one, so captures are taken together.
SELECT
  side, capture_id, launch_number AS task_index, coalesce(device_id, 0) AS device_key,
  kernel_name AS op, 'compute' AS kind, NULL::VARCHAR AS shapes, duration_ns,
  row_number() OVER (ORDER BY capture_id, offset_ns, execution_index, launch_number) AS start_ns
FROM {{ ref('core.launches') }}
{% endif %}
