-- The AI CPU's descriptions of communication tasks, which come two to a record.
-- Grain: one row per description.
-- Key: capture_id, record_index.
{% import 'sources/msprof/macros/aicpu.sql' as aicpu %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  halves AS (
    {% for half in ('first', 'second') %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT
      capture_id,
      device_id,
      stream_offset + {{ loop.index0 }} AS record_index,
      {% for column in ['tick', 'stream_word', 'task_word'] + facts.HCCL_TASK %}
      {{ half }}_{{ column }} AS {{ column }},
      {% endfor %}
    FROM {{ ref('raw.aicpu_task_info') }}
    WHERE {{ half }}_group_hash <> 0
    {% endfor %}
  )

{{ aicpu.located('halves') }}
