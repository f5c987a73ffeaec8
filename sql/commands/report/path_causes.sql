-- What the critical path of one step is made of.
SELECT title, sum(duration_ns)::BIGINT AS path_ns, path_ns / any_value(step_ns) AS step_ratio
FROM {{ ref('v1.answers.critical_path') }}
JOIN {{ ref('data.path_causes') }} USING (cause)
WHERE path_key = {{ path_id }}
GROUP BY title
ORDER BY path_ns DESC, title
