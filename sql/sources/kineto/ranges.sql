-- The operators and annotations. The trace does not say which are asynchronous.
-- Into: core.ranges.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/kineto/macros/events.sql' as events %}
{% set TEXTS = ['name', 'input_shapes', 'input_types', 'call_stack'] %}
WITH
  kinds AS (
    SELECT
      kind.*,
      {% for text in TEXTS %}
      {{ text }}_row.text_id AS {{ text }}_id,
      {% endfor %}
      starts_with(name_text, 'autograd::engine::') AS is_engine
    FROM {{ ref('sources.kineto.range_texts') }} AS kind
    {% for text in TEXTS %}
    LEFT JOIN {{ ref('core.texts') }} AS {{ text }}_row
      ON kind.capture_id = {{ text }}_row.capture_id AND {{ text }}_text = {{ text }}_row.text
    {% endfor %}
  )

SELECT
  op.capture_id, range_index, thread_id, start_ns, end_ns,
  {{ TEXTS | join('_id, ') }}_id,
  CASE
    WHEN op.category = 'user_annotation' THEN 'annotation'
    WHEN op.forward_thread > 0 AND NOT is_engine THEN 'backward'
    ELSE 'operator'
  END AS kind,
  false AS is_async,
  nullif(sequence_number, -1) AS sequence_number,
  nullif(op.forward_thread, 0) AS forward_thread
FROM {{ ref('sources.kineto.range_events') }} AS op
JOIN kinds ON {{ rows.same_facts('op', 'kinds', events.RANGE_FACTS) }}
