-- Python's calls. The vendor numbers the modules of each thread apart.
-- Grain: one row per call.
-- Key: capture_id, call_index.
-- Storage: temporary.
-- Needs: sources.parsed.merging.spans.
SELECT
  span.capture_id, row_index AS call_index, thread_id, start_ns, end_ns, name,
  ((CASE WHEN starts_with(name, 'nn.Module') THEN thread_id ELSE 0 END << 32) + text_id)::UBIGINT
    AS function_id
FROM (FROM {{ ref('sources.parsed.merging.spans') }} WHERE category = 'python_function') AS span
JOIN {{ ref('sources.parsed.merging.texts') }} AS texts
  ON span.capture_id = texts.capture_id AND span.name = texts.spelling
