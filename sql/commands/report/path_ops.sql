-- The ops with most time on the critical path of one step.
SELECT op, path_ns, total_ns // nullif(device_count, 0) AS device_ns
FROM {{ ref('v1.answers.critical_ops') }}
WHERE path_key = {{ path_id }}
ORDER BY path_ns DESC, total_ns DESC, op, cause
LIMIT {{ top }}
