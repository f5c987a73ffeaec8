-- What the AI CPU timed. A record belongs to the task with its ids in which it ended.
-- Grain: one row per record of a run that began after collection did.
-- Key: capture_id, stream_offset.
-- Needs: raw.aicpu_timing.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/aicpu.sql' as aicpu %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% macro ns(tick) -%}
CASE
        WHEN {{ ticks.is_plausible(tick, 'device') }} THEN {{ ticks.to_ns(tick, 'device') }}
      END
{%- endmacro %}
{% macro elapsed(begin_us, end_us) -%}
CASE
    WHEN {{ begin_us }} BETWEEN 0 AND {{ end_us }} AND {{ end_us }} < {{ 2 ** 53 }}
      THEN ({{ end_us }} - {{ begin_us }}) * 1000
  END
{%- endmacro %}
{# A 950 numbers tasks across its streams, and the record has only the low bits of that number. #}
{% set IS_WIDE = "device.scheduler = 'wide_stars'" %}
WITH
  by_end AS (
    SELECT * REPLACE (end_tick AS tick) FROM {{ ref('raw.aicpu_timing') }}
  ),

  located AS (
    {{ aicpu.located('by_end') }}
  ),

  records AS (
    SELECT
      located.*,
      CASE WHEN {{ IS_WIDE }} THEN task_word ELSE stream_id::BIGINT << 16 | task_id END AS ids,
      {% for moment in ('begin', 'submit', 'after_run') %}
      {{ ns(moment ~ '_tick') }} AS {{ moment }}_ns,
      {% endfor %}
      {{ IS_WIDE }} AS is_wide,
      device.start_ns AS collection_start_ns
    FROM located
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  ),

  tasks AS (
    SELECT
      capture_id, device_id, task_index, stream_id, task_id, op_name, task.start_ns, duration_ns,
      CASE
        WHEN {{ IS_WIDE }} THEN task_id & 65535
        ELSE stream_id::BIGINT << 16 | task_id
      END AS ids
    FROM {{ ref('core.tasks') }} AS task
    JOIN (
      FROM {{ ref('sources.msprof.matching.task_kinds') }}
      WHERE context_id = {{ codes.NONE }} AND coalesce(core_type, 'AI_CPU') LIKE '%AI_CPU'
    ) AS kind USING (capture_id, task_kind_id)
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  ),

  owners AS (
    SELECT
      record.capture_id, record.stream_offset, task_index, op_name, task.stream_id, task.task_id
    FROM records AS record
    ASOF JOIN tasks AS task
      ON {{ rows.same('record', 'task', ['capture_id', 'device_id', 'ids']) }}
      AND record.at_ns >= task.start_ns
    WHERE record.at_ns <= task.start_ns + task.duration_ns
  )

SELECT
  capture_id,
  record.device_id::INTEGER AS device_id,
  stream_offset,
  -- The task; NULL if the task log does not have it.
  owner.task_index,
  owner.op_name,
  -- The stream that ran the task.
  coalesce(owner.stream_id, CASE WHEN NOT is_wide THEN record.stream_id END) AS stream_id,
  -- The task's number.
  coalesce(owner.task_id, CASE WHEN NOT is_wide THEN record.task_id END) AS task_id,
  -- When the kernel began.
  begin_ns AS start_ns,
  -- When the kernel ended.
  at_ns AS end_ns,
  -- Time spent computing.
  {{ elapsed('compute_begin_us', 'copy_begin_us') }} AS compute_ns,
  -- Time spent copying.
  {{ elapsed('copy_begin_us', 'copy_end_us') }} AS copy_ns,
  -- Time spent dispatching.
  dispatch_us::BIGINT * 1000 AS dispatch_ns,
  -- When the task was handed to the AI CPU.
  submit_ns,
  -- When the AI CPU was done with it.
  after_run_ns
FROM records AS record
LEFT JOIN owners AS owner USING (capture_id, stream_offset)
WHERE begin_ns BETWEEN collection_start_ns AND at_ns
