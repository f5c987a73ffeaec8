-- What the files have, and what they cannot show.
-- Into: core.capabilities.
WITH
  -- A table that was refused has no rows.
  tables AS (
    SELECT DISTINCT capture_id, 'ops' AS form FROM {{ ref('raw.parsed_ops') }}
    UNION ALL
    SELECT DISTINCT capture_id, 'tasks' FROM {{ ref('raw.parsed_task_times') }}
    UNION ALL
    SELECT DISTINCT capture_id, 'collectives' FROM {{ ref('raw.parsed_collective_times') }}
  ),

  forms AS (
    SELECT
      capture_id,
      bool_or(form IN ('sqlite/framework', 'sqlite/cann')) AS has_database,
      has_database OR bool_or(form = 'trace/timeline') AS has_timeline,
      {% for table in 'ops', 'tasks', 'collectives' %}
      bool_or(form = '{{ table }}') AS has_{{ table }},
      {% endfor %}
    FROM (
      SELECT capture_id, form FROM {{ ref('sources.parsed.files') }} UNION ALL FROM tables
    ) AS sent
    SEMI JOIN (FROM {{ ref('sources.parsed.files') }} WHERE is_alone) AS own USING (capture_id)
    GROUP BY capture_id
  ),

  -- `task_time.csv` has no collectives. Without a wait for another stream, there were none.
  waiting AS (
    SELECT DISTINCT capture_id, true AS may_communicate
    FROM {{ ref('raw.parsed_task_times') }}
    WHERE regexp_matches(task_type, 'WAIT|NOTIFY|RDMA|HCCL|COMMUNICATION', 'i')
  ),

  -- opprof's own trace or database, with what its capture lacked.
  exports AS (
    SELECT capture_id, NULL::VARCHAR AS lacks FROM {{ ref('sources.parsed.trace.origins') }}
    UNION ALL
    SELECT capture_id, content FROM {{ ref('raw.parsed_documents') }} WHERE name = 'export'
  ),

  lacks AS (
    FROM exports
    UNION ALL
    SELECT capture_id, value FROM {{ ref('sources.parsed.trace.metadata') }} WHERE name = 'lacks'
  ),

  stated AS (
    SELECT
      capture_id,
      unnest([
        'timeline',
        'lacks_raw_data',
        CASE WHEN NOT has_timeline THEN 'lacks_host' END,
        CASE WHEN NOT (has_database OR has_ops) THEN 'lacks_op_table' END,
        CASE WHEN NOT (has_timeline OR has_tasks) THEN 'lacks_copies' END,
        CASE WHEN NOT (has_timeline OR has_tasks OR has_ops) THEN 'lacks_kernels' END,
        CASE
          WHEN may_communicate AND NOT (has_timeline OR has_ops OR has_collectives)
            THEN 'lacks_collectives'
        END
      ]) AS capability
    FROM forms
    LEFT JOIN waiting USING (capture_id)
  )

SELECT capture_id, NULL::INTEGER AS device_id, capability FROM stated WHERE capability IS NOT NULL
UNION
SELECT capture_id, NULL, capability
FROM (SELECT capture_id, unnest(string_split(lacks, ' ')) AS capability FROM lacks) AS noted
SEMI JOIN forms USING (capture_id)
WHERE starts_with(capability, 'lacks_')
UNION ALL
SELECT DISTINCT capture_id, NULL, 'exported'
FROM exports
SEMI JOIN forms USING (capture_id)
UNION ALL
SELECT DISTINCT capture_id, NULL, 'calls'
FROM {{ ref('sources.parsed.merging.call_kinds') }}
WHERE lower(level) = 'acl'
UNION ALL
SELECT capture_id, NULL, 'framework'
FROM {{ ref('sources.parsed.merging.profiles') }} AS profile
ANTI JOIN {{ ref('raw.torch_metadata') }} AS recorded USING (capture_id)
WHERE framework_pid IS NOT NULL
UNION ALL
SELECT capture_id, device_id, 'frequency'
FROM {{ ref('sources.parsed.merging.samples') }}
WHERE series = 'core_frequency'
GROUP BY capture_id, device_id
HAVING min(value) > 0
UNION ALL
SELECT DISTINCT capture_id, device_id, 'pipes'
FROM {{ ref('core.pipe_loads') }} AS load
SEMI JOIN {{ ref('sources.parsed.counters.names') }} AS names USING (capture_id)
WHERE pipe = 'mte2'
