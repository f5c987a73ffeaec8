-- What the host says of the instructions of a task. It names no device, so where two devices' tasks
-- have the same ids, only what is said of both is known.
-- Grain: one row per described instruction.
-- Key: capture_id, stream_id, task_id, die_id, instruction_id, is_wait.
-- Needs: raw.ccu_group_info or raw.ccu_wait_signal_info.
{% import 'macros/ccu.sql' as ccu %}
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% set NO_CHANNEL, NO_CODE = 65535, 255 %}
{% set FACTS = [
  'channel_ids', 'peer_ranks', 'size_bytes', 'reduce_op', 'input_type', 'output_type', 'mask',
] %}
WITH
  records AS (
    SELECT *, false AS is_wait FROM {{ ref('raw.ccu_group_info') }}
    UNION ALL BY NAME
    SELECT *, true AS is_wait FROM {{ ref('raw.ccu_wait_signal_info') }}
  ),

  described AS (
    SELECT
      capture_id, stream_id, task_id, die_id, instruction_id, is_wait, mask,
      [
        {% for n in range(ccu.PEERS) %}
        [channel_{{ n }}, peer_{{ n }}]{{ ',' if not loop.last }}
        {% endfor %}
      ] AS slots,
      [slot FOR slot IN slots IF slot[1] <> {{ NO_CHANNEL }} AND slot[2] <> {{ codes.NONE }}]
        AS links,
      [link[1]::INTEGER FOR link IN links] AS channel_ids,
      [link[2] FOR link IN links] AS peer_ranks,
      CASE WHEN size_bytes < {{ 2 ** 48 }} THEN size_bytes::BIGINT END AS size_bytes,
      {% for column, enum in (
        ('reduce_op', 'reduce_op'), ('input_type', 'data_type'), ('output_type', 'data_type'),
      ) %}
      CASE
        WHEN record.reduce_op <> {{ NO_CODE }}
          THEN {{ lookup.enum_name('hccl_' ~ enum, 'record.' ~ column) }}
      END AS {{ column }}{{ ',' if not loop.last }}
      {% endfor %}
    FROM records AS record
  )

SELECT
  capture_id, stream_id, task_id, die_id, instruction_id, is_wait,
  {% for fact in FACTS %}
  CASE
    WHEN count({{ fact }}) = count(*) AND min({{ fact }}) = max({{ fact }}) THEN min({{ fact }})
  END AS {{ fact }}{{ ',' if not loop.last }}
  {% endfor %}
FROM described
GROUP BY capture_id, stream_id, task_id, die_id, instruction_id, is_wait
