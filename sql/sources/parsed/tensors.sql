-- The inputs and outputs of ops, which the files list with semicolons between.
-- Into: core.tensors.
-- Needs: raw.parsed_ops or raw.sqlite_compute_task_info.
{% for role in ('input', 'output') %}
{{ 'UNION ALL\n' if not loop.first -}}
SELECT
  capture_id,
  task_kind_id,
  '{{ role }}' AS role,
  position::INTEGER AS position,
  shapes[position + 1] AS shape,
  string_split({{ role }}_data_types, ';')[position + 1] AS data_type,
  string_split({{ role }}_formats, ';')[position + 1] AS format
FROM (
  SELECT *, string_split({{ role }}_shapes, ';') AS shapes, unnest(range(len(shapes))) AS position
  FROM {{ ref('sources.parsed.merging.task_kinds') }}
) AS kind
{% endfor %}
