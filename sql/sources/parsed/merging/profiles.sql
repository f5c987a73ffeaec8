-- What the files tell of the process. Where none has its start and end, its first and last times
-- do.
-- Grain: one row per capture.
-- Key: capture_id.
-- Storage: temporary.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/torch_npu/macros/documents.sql' as documents %}
WITH
  spans AS (
    {% for step, start, end in (
      ('launched_tasks', 'start_ns', 'start_ns + duration_ns'),
      ('calls', 'start_ns', 'start_ns + duration_ns'),
      ('spans', 'start_ns', 'end_ns'),
      ('samples', 'at_ns', 'at_ns'),
      ('allocations', 'start_ns', 'start_ns'),
    ) %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT capture_id, min({{ start }}) AS first_ns, max({{ end }}) AS last_ns
    FROM {{ ref('sources.parsed.merging.' ~ step) }}
    GROUP BY ALL
    {% endfor %}
  ),

  -- An A3 has the 910B's name. Only links that an A2 lacks give it away.
  on_a3_links AS (
    SELECT DISTINCT capture_id, true AS is_a3
    FROM {{ ref('sources.parsed.merging.described_tasks') }}
    WHERE link IN ('SIO', 'HCCS_SW')
  ),

  chips AS (
    SELECT
      capture_id,
      CASE
        WHEN chip = 'Ascend910B' AND is_a3 THEN '910_93'
        ELSE nullif(regexp_replace(chip, '^Ascend', ''), 'UNKNOWN')
      END AS chip
    FROM {{ ref('raw.sqlite_npu_info') }} AS npu
    LEFT JOIN on_a3_links USING (capture_id)
  ),

  -- Each row has what one file tells.
  told AS (
    FROM spans
    UNION ALL BY NAME
    SELECT capture_id, nullif(start_ns, 0) AS began_ns, nullif(end_ns, 0) AS ended_ns
    FROM {{ ref('raw.sqlite_session_time_info') }}
    UNION ALL BY NAME
    SELECT capture_id, nullif(origin_ns, 0) AS began_ns
    FROM {{ ref('sources.parsed.trace.origins') }}
    UNION ALL BY NAME
    SELECT capture_id, hostname, host_uid FROM {{ ref('raw.sqlite_host_info') }}
    UNION ALL BY NAME
    FROM chips
    UNION ALL BY NAME
    SELECT capture_id, {{ parsed.small_id('rank') }} AS listed_rank
    FROM {{ ref('raw.sqlite_rank_device_map') }}
    UNION ALL BY NAME
    SELECT capture_id, {{ parsed.small_id('TRY_CAST(value AS BIGINT)') }} AS listed_rank
    FROM {{ ref('sources.parsed.trace.metadata') }}
    WHERE name = 'rank'
    UNION ALL BY NAME
    SELECT DISTINCT capture_id, pid FROM {{ ref('raw.sqlite_task') }}
    UNION ALL BY NAME
    SELECT capture_id, program_id AS pid
    FROM {{ ref('sources.parsed.trace.processes') }}
    WHERE role = 'tasks' OR name = 'CANN'
    UNION ALL BY NAME
    SELECT DISTINCT capture_id, pid AS framework_pid, true AS has_spans
    FROM {{ ref('sources.parsed.merging.spans') }}
    WHERE category <> 'GC'
    UNION ALL BY NAME
    SELECT DISTINCT capture_id, true AS is_of_framework
    FROM {{ ref('raw.parsed_ops') }}
    WHERE step_id IS NOT NULL
    UNION ALL BY NAME
    SELECT capture_id, true AS is_of_framework
    FROM {{ ref('raw.files') }}
    WHERE form IN ('csv/step_totals', 'sqlite/analysis', 'sqlite/framework')
      OR regexp_matches(path, 'ASCEND_PROFILER_OUTPUT|kernel_details|trace_view|profiler_info')
  ),

  gathered AS (
    SELECT
      capture_id,
      coalesce(min(began_ns), min(first_ns)) AS start_ns,
      greatest(max(ended_ns), max(last_ns)) AS end_ns,
      min(hostname) AS hostname,
      nullif(min(host_uid), '0') AS host_uid,
      min(chip) AS chip,
      CASE WHEN min(listed_rank) = max(listed_rank) THEN min(listed_rank) END AS listed_rank,
      nullif({{ parsed.small_id('min(pid)') }}, 0) AS pid,
      CASE WHEN bool_or(has_spans) THEN coalesce({{ parsed.small_id('min(framework_pid)') }}, 0) END
        AS framework_pid,
      coalesce(bool_or(has_spans), bool_or(is_of_framework), false) AS is_of_framework
    FROM told
    GROUP BY capture_id
  ),

  whole_jobs AS (
    {{ documents.whole_jobs() }}
  )

SELECT
  gathered.*,
  {{ documents.described('job') }},
  TRY_CAST(regexp_extract({{ documents.LEVEL }}, '\d$') AS INTEGER) AS profiling_level
FROM gathered
LEFT JOIN {{ ref('sources.parsed.merging.documents') }} AS document USING (capture_id)
LEFT JOIN whole_jobs AS job USING (capture_id)
