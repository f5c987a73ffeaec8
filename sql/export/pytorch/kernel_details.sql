-- PyTorch's kernel_details: op_summary under other headers, with the vendor's steps. Which columns
-- it has is settled when one capture is exported.
-- Grain: one row per execution of a compute op or a communication op.
-- Key: none.
{% import 'macros/torch_cells.sql' as torch_cells %}
{% set levels = rows('model.torch_profiles') | map(attribute='level') | list %}
{% set windows = rows('model.step_windows') | sort(attribute='start_ns') %}
WITH
  op_summary (
    "Device_id", "Model ID", "Task ID", "Stream ID", "Name", "Type", "OP State", "Accelerator Core",
    "Start Time(us)", "Duration(us)", "Wait Time(us)"
  ) AS (
    {% include 'export/system/op_summary.sql' %}

  ),

  timed AS (
    SELECT *, replace(rtrim("Start Time(us)"::VARCHAR, chr(9)), '.', '')::BIGINT AS start_ns
    FROM op_summary
  )

SELECT
  {% if windows and options.format == 'csv' %}
  coalesce({{ torch_cells.step_at('start_ns', windows) }}, '') AS "Step Id",
  {% elif windows %}
  TRY_CAST({{ torch_cells.step_at('start_ns', windows) }} AS BIGINT) AS "Step Id",
  {% endif %}
  {% if 'Level0' in levels %}
  "Device_id", "Name", "Type", "Accelerator Core", "Start Time(us)", "Duration(us)",
  "Wait Time(us)", COLUMNS('Block Num$|^(In|Out)put ')
  {% else %}
  * EXCLUDE (start_ns)
  {% endif %}
FROM timed
{% if 'Level_none' in levels %}
WHERE false
{% endif %}
