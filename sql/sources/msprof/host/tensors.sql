-- The inputs and outputs of each kind of submission.
-- Grain: one row per tensor.
-- Key: capture_id, submission_kind_id, role, position.
-- Storage: temporary.
-- Needs: raw.tensor_info or raw.capture_op_info or raw.long_capture_op_info.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  lists AS (
    SELECT
      capture_id,
      submission_kind_id,
      generate_subscripts(tensor_lists, 1) AS list_number,
      unnest(tensor_lists) AS tensor_list
    FROM {{ ref('sources.msprof.host.submission_kinds') }}
  ),

  items AS (
    {% for table in facts.WITH_TENSORS %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT *, {{ facts.tensor_list(table, 'stream_offset') }} AS tensor_list
    FROM {{ ref('raw.' ~ table ~ '_item') }}
    {% endfor %}
  ),

  padded AS (
    SELECT
      capture_id,
      submission_kind_id,
      list_number,
      item.slot,
      item.role,
      item.data_type,
      coalesce(nullif(item.format, {{ codes.NONE }}) & 255, item.format) AS format,
      nullif(item.format, {{ codes.NONE }}) >> 8 & 65535 AS sub_format,
      concat_ws(','{% for n in range(8) %}, item.dim_{{ n }}{% endfor %}) AS dims
    FROM lists
    JOIN items AS item USING (capture_id, tensor_list)
    WHERE item.role IN (0, 1)
  )

SELECT
  capture_id,
  submission_kind_id,
  -- `input` or `output`.
  CASE role WHEN 0 THEN 'input' ELSE 'output' END AS role,
  -- The tensor's place among the op's inputs or outputs, from 0.
  (
    row_number() OVER (
      PARTITION BY capture_id, submission_kind_id, role ORDER BY list_number, slot
    ) - 1
  )::INTEGER AS position,
  -- Dimensions with commas between. Zeros at the end are padding, and an unknown length is -1.
  replace(regexp_replace(dims, '(^0|,0)(,0)*$', ''), '{{ codes.NONE }}', '-1') AS shape,
  -- The element type.
  {{ lookup.enum_name('tensor_type', 'tensor.data_type') }} AS data_type,
  -- The memory layout.
  concat_ws(
    ':', {{ lookup.enum_name('tensor_format', 'tensor.format') }}, nullif(sub_format, 0)
  ) AS format
FROM padded AS tensor
