-- The runtime's names for its types of task, with the kind of core that each implies.
-- Grain: one row per type.
-- Key: capture_id, task_type.
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT capture_id, type::UBIGINT AS task_type, name AS runtime_type, core.core_type
FROM {{ ref('sources.msprof.metadata.type_names') }} AS names
LEFT JOIN {{ ref('data.kernel_task_types') }} AS core ON names.name = core.runtime_type
WHERE level = {{ codes.RUNTIME_LEVEL }}
