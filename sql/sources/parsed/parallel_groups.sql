-- The communication groups that the profiler listed for its process. MindSpore gives the rank on
-- the host in place of that in the group.
-- Into: core.parallel_groups.
-- Needs: raw.parsed_documents.
{% import 'sources/torch_npu/macros/documents.sql' as documents %}
WITH
  listed AS (
    {{ documents.parallel_groups(ref('sources.parsed.merging.documents')) }}
  )

SELECT
  listed.* REPLACE (
    CASE
      WHEN is_mindspore THEN list_position(ranks, coalesce(
        {{ documents.number('info', 'ms_profiler_info.rank_id', 'INTEGER') }},
        {{ documents.number('info', 'rank_id', 'INTEGER') }}
      )) - 1
      ELSE group_rank
    END AS group_rank
  )
FROM listed
JOIN {{ ref('sources.parsed.merging.documents') }} AS document USING (capture_id)
LEFT JOIN {{ ref('sources.parsed.merging.mindspore') }} AS mindspore USING (capture_id)
