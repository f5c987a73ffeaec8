-- The framework's ranges. No parsed file tells an operator from an annotation, so only PyTorch's
-- own names show the kind.
-- Into: core.ranges.
-- Needs: sources.parsed.merging.spans.
{% import 'sources/parsed/macros/facts.sql' as facts %}
SELECT
  span.capture_id,
  row_index AS range_index,
  thread_id,
  start_ns,
  end_ns,
  CASE
    WHEN starts_with(span.name, 'aten::') THEN 'operator'
    WHEN regexp_matches(span.name, '^(ProfilerStep|Optimizer\.\w+|enumerate\(DataLoader\))#')
      THEN 'annotation'
  END AS kind,
  false AS is_async,
  nullif(sequence_number, -1) AS sequence_number,
  nullif(forward_thread, 0) AS forward_thread,
  {% for text in facts.SPAN_TEXTS %}
  {{ text }}_text.text_id AS {{ text }}_id,
  {% endfor %}
FROM (FROM {{ ref('sources.parsed.merging.spans') }} WHERE category = 'cpu_op') AS span
{% for text in facts.SPAN_TEXTS %}
LEFT JOIN {{ ref('sources.parsed.merging.texts') }} AS {{ text }}_text
  ON span.capture_id = {{ text }}_text.capture_id AND span.{{ text }} = {{ text }}_text.spelling
{% endfor %}
