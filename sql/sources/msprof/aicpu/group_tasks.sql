-- What ran on the streams that the AI CPU fills.
-- Grain: one row per execution of such a task.
-- Key: capture_id, task_index.
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT capture_id, device_id, task_index, stream_id, task_id, type_code, start_ns, end_ns
FROM {{ ref('sources.msprof.matching.matches') }} AS task
SEMI JOIN {{ ref('sources.msprof.aicpu.group_streams') }} AS stream USING (capture_id, stream_id)
WHERE context_id = {{ codes.NONE }} AND communication_index IS NULL
