-- The distinct things that the tasks of collectives do.
-- Into: core.collective_task_kinds.
-- Needs: sources.parsed.merging.members.
{% import 'macros/rows.sql' as rows %}
{% import 'macros/trace.sql' as trace %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
WITH
  kinds AS (
    {{ rows.interned(
      ref('sources.parsed.merging.collective_parts'), facts.COLLECTIVE_TASK,
      'collective_task_kind_id', 'task_index'
    ) }}
  )

SELECT
  *,
  concat(
    '"notify_id":' || {{ trace.string('notify_id') }} || ',',
    '"task type":', {{ trace.string("coalesce(name, 'N/A')") }},
    ',"src rank":', coalesce(local_rank, {{ trace.NO_ID }}),
    ',"dst rank":', coalesce(remote_rank, {{ trace.NO_ID }}),
    ',"size(Byte)":' || size_bytes,
    {% for key in ('transport', 'data', 'link') %}
    ',"{{ key }} type":',
    {{ trace.string("coalesce(" ~ key | replace('data', 'data_type') ~ ", 'INVALID_TYPE')") }}
      {{- ',' if not loop.last }}
    {% endfor %}
  ) AS trace_args
FROM kinds
