-- The communication tasks that the AI CPU put on streams. Each belongs to the first of its group's
-- windows that it ends in.
-- Grain: one row per execution of such a task.
-- Key: capture_id, task_index.
-- Needs: raw.mc2_comm_info.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/aicpu.sql' as aicpu %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% set C_CORE_SQE = 20 %}
{% set group = 'capture_id, device_id, group_hash' %}
WITH
  tasks AS (
    FROM {{ ref('sources.msprof.aicpu.group_tasks') }}
  ),

  records AS (
    FROM {{ ref('sources.msprof.aicpu.group_task_records') }}
  ),

  described AS (
    SELECT capture_id, task_index, {{ facts.HCCL_TASK | join(', ') }}
    FROM ({{ aicpu.with_nearest_execution('records', 'tasks') }})
  ),

  -- At profiling level 0 no task is described, and all count.
  candidates AS (
    SELECT
      task.*,
      stream.group_hash,
      coalesce(info.rank_count, stream.rank_count) AS rank_count,
      info.group_hash AS recorded_group_hash,
      info.* EXCLUDE (capture_id, task_index, group_hash, rank_count, plane_id)
    FROM tasks AS task
    JOIN {{ ref('sources.msprof.aicpu.group_streams') }} AS stream USING (capture_id, stream_id)
    LEFT JOIN described AS info USING (capture_id, task_index)
    LEFT JOIN (SELECT DISTINCT capture_id, device_id FROM records) AS describing
      USING (capture_id, device_id)
    WHERE info.task_index IS NOT NULL OR describing.device_id IS NULL
  ),

  -- A kernel that reported no tasks can run while those of an earlier one still do.
  windows AS (
    FROM {{ ref('sources.msprof.aicpu.aicpu_windows') }}
    QUALIFY end_ns > {{ intervals.reach(group, 'start_ns', 'end_ns', 'kernel_index') }}
  ),

  -- Groups can share a stream.
  placed AS (
    SELECT task.*, op.* EXCLUDE ({{ group }}, start_ns, end_ns)
    FROM candidates AS task
    ASOF JOIN windows AS op
      ON {{ rows.same('task', 'op', group.split(', ')) }}
      AND task.end_ns <= op.end_ns
    WHERE task.end_ns >= op.start_ns
    QUALIFY row_number() OVER (
      PARTITION BY task.capture_id, task.task_index
      ORDER BY task.group_hash IS DISTINCT FROM recorded_group_hash, op.end_ns, task.group_hash
    ) = 1
  ),

  streams AS (
    SELECT
      {{ group }},
      stream_id,
      bool_or(type_code = {{ C_CORE_SQE }} OR stream_id IS NOT DISTINCT FROM main_stream_id)
        AS is_main,
      min(end_ns) AS first_ns
    FROM placed
    GROUP BY ALL
  ),

  planes AS (
    SELECT
      {{ group }},
      stream_id,
      is_main OR NOT bool_or(is_main) OVER (PARTITION BY {{ group }}) AS is_master,
      CASE
        WHEN is_main THEN 0
        ELSE row_number() OVER (PARTITION BY {{ group }}, is_main ORDER BY first_ns, stream_id)
      END AS plane_id
    FROM streams
  )

SELECT
  placed.* EXCLUDE (task_id, type_code, recorded_group_hash, main_stream_id, first_task_index),
  -- Whether it ran on its group's main stream. If that is not known, every stream counts as one.
  planes.is_master,
  -- Whether it waits for the op's turn, which can begin long before the op.
  (task_index IS NOT DISTINCT FROM first_task_index) AS is_first,
  -- 0 for the main stream. The others count from 1, in the order of their first use.
  planes.plane_id
FROM placed
JOIN planes USING ({{ group }}, stream_id)
