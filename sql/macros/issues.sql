{# Rows for core.issues, from `counts` that have a `code`, a `path` and a `record_count`. #}
{% macro worded(counts) -%}
SELECT capture_id, severity, code, path, record_count, record_count || ' ' || message AS message
FROM {{ counts }} AS counted
JOIN {{ ref('data.issue_codes') }} AS issue USING (code)
WHERE record_count > 0
{%- endmacro %}
