{# The profiler's JSON files, as the columns `info` and `metadata`. #}

{% macro number(document, path, type='BIGINT') -%}
TRY_CAST({{ document }} ->> '$.{{ path }}' AS {{ type }})
{%- endmacro %}

{# The rows of core.parallel_groups. #}
{% macro parallel_groups(documents) -%}
WITH
  listed AS (
    SELECT
      capture_id,
      unnest(json_keys(metadata, '$.parallel_group_info')) AS group_name,
      unnest(metadata -> '$.parallel_group_info.*') AS facts
    FROM {{ documents }}
  )

SELECT
  capture_id,
  group_name,
  -- What the framework uses it for.
  nullif(facts ->> '$.group_name', '') AS role,
  -- The process's rank within the group.
  TRY_CAST(facts ->> '$.group_rank' AS INTEGER) AS group_rank,
  -- The members' ranks in the job.
  TRY_CAST(facts -> '$.global_ranks' AS INTEGER[]) AS ranks,
  len(ranks)::INTEGER AS rank_count
FROM listed
WHERE group_name IS NOT NULL
{%- endmacro %}

{# The group of all ranks, for `described`. #}
{% macro whole_jobs() -%}
SELECT capture_id, min(group_rank) AS rank, max(rank_count) AS world_size
    FROM {{ ref('core.parallel_groups') }}
    WHERE role IN ('default_group', 'hccl_world_group')
    GROUP BY ALL
{%- endmacro %}

{# The process's rank, the ranks in its job, and the versions. `job` is a row of `whole_jobs`. #}
{% macro described(job) -%}
nullif(greatest(coalesce(
    {{ number('info', 'rank_id', 'INTEGER') }},
    {{ number('info', 'ms_profiler_info.rank_id', 'INTEGER') }},
    {{ number('metadata', 'distributed_args.rank', 'INTEGER') }},
    {{ job }}.rank
  ), -1), -1) AS rank,
  coalesce({{ number('metadata', 'distributed_args.world_size', 'INTEGER') }}, {{ job }}.world_size)
    AS world_size,
  nullif(info ->> '$.torch_npu_version', '') AS torch_npu_version,
  nullif(nullif(info ->> '$.cann_version', ''), 'not known') AS cann_version
{%- endmacro %}

{% set LEVEL = "coalesce(info ->> '$.config.experimental_config._profiler_level', "
  ~ "info ->> '$.profiler_parameters.profiler_level')" %}
