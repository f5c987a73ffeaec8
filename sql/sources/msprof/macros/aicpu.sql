{# Tying the AI CPU's records to tasks. #}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}

{# The records with their `stream_id`, their `task_id` and the time `at_ns` of their `tick`. #}
{% macro located(records) -%}
SELECT
      record.*,
      {{ ids.decoded('record', 'device') }},
      {{ ticks.to_ns('record.tick', 'device') }} AS at_ns
    FROM {{ records }} AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE {{ ticks.is_plausible('record.tick', 'device') }}
{%- endmacro %}

{# Each record with the `kernel_index` of the kernel that its stream was running. #}
{% macro with_running_kernel(records, kernels) -%}
SELECT record.*, kernel.kernel_index
    FROM ({{ located(records) }}) AS record
    ASOF JOIN {{ kernels }} AS kernel
      ON {{ rows.same('record', 'kernel', ids.STREAM) }}
      AND record.at_ns >= kernel.start_ns
    WHERE record.at_ns <= kernel.end_ns
{%- endmacro %}

{# Each record with the execution that it describes. Ids repeat, and a record may be written before
   or after its task runs, so the two must have the same ids and be nearest to each other. #}
{% macro with_nearest_execution(records, executions) -%}
{% set same_ids = ids.STREAM + ['task_id'] %}
SELECT record.*, task.task_index, task.start_ns, task.end_ns
    FROM {{ executions }} AS task
    ASOF JOIN (
      SELECT
        *,
        coalesce(at_ns - (at_ns - lag(at_ns) OVER in_order) // 2, 0) AS nearest_from_ns
      FROM {{ records }}
      WINDOW in_order AS (PARTITION BY {{ same_ids | join(', ') }} ORDER BY at_ns, record_index)
    ) AS record
      ON {{ rows.same('task', 'record', same_ids) }}
      AND task.start_ns >= record.nearest_from_ns
    QUALIFY row_number() OVER (
      PARTITION BY record.capture_id, record.record_index
      ORDER BY abs(task.start_ns - record.at_ns), task.task_index
    ) = 1
{%- endmacro %}
