-- The distinct things that communication tasks do.
-- Grain: one row per distinct HCCL record.
-- Key: capture_id, collective_task_kind_id.
-- Storage: stored.
-- Needs: sources.msprof.communication.hccl_tasks.
{% import 'macros/lookup.sql' as lookup %}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  kinds AS (
    {{ rows.interned(
      ref('sources.msprof.communication.hccl_tasks'), facts.HCCL_TASK,
      'collective_task_kind_id', 'task_index'
    ) }}
  )

SELECT
  kind.*,
  -- What the task does.
  {{ dictionary.text('kind', 'name_hash') }} AS name,
  -- The element type.
  {{ lookup.enum_name('hccl_data_type', 'kind.data_type') }} AS data_type_name,
  -- The physical link.
  {{ lookup.enum_name('hccl_link', 'kind.link_type') }} AS link,
  -- The transport.
  {{ lookup.enum_name('hccl_transport', 'kind.transport_type') }} AS transport
FROM kinds AS kind
