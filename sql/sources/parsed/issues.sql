-- What is left out: files that are of another recording than the others, and work without a time.
-- And times that are rounded, or are no dates.
-- Into: core.issues.
{% import 'macros/issues.sql' as issues %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{# Fewer starts could all be whole µs by chance. #}
{% set ENOUGH = 5 %}
WITH
  counts AS (
    SELECT capture_id, ['csv/ops'] AS forms, count(*) AS record_count
    FROM {{ ref('sources.parsed.merging.op_matches') }}
    WHERE is_foreign
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, ['json/collectives', 'sqlite/analysis'], count(*)
    FROM {{ ref('sources.parsed.merging.listed_collectives') }}
    WHERE is_foreign
    GROUP BY ALL
  ),

  named AS (
    SELECT capture_id, 'file_foreign' AS code, min(path) AS path, record_count
    FROM counts
    JOIN {{ ref('raw.files') }} AS file USING (capture_id)
    WHERE form IN forms
    GROUP BY capture_id, forms, record_count
    {% for table, test in {
      'sources.parsed.tables.op_rows': 'true',
      'raw.parsed_task_times': 'older_start_ns IS NULL',
      'raw.parsed_events': "phase = 'X' AND task_type IS NOT NULL",
    }.items() %}
    UNION ALL
    SELECT capture_id, 'work_without_time', path, count(*)
    FROM {{ ref(table) }} AS record
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    WHERE {{ test }} AND ({{ parsed.is_span('start_ns', 'duration_ns') }}) IS NOT TRUE
    GROUP BY ALL
    {% endfor %}
    UNION ALL
    -- The first communication files have no starts. That loses nothing if another file has the ops.
    SELECT capture_id, 'work_without_time', path, count(*)
    FROM {{ ref('raw.parsed_collective_times') }} AS op
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    ANTI JOIN {{ ref('sources.parsed.merging.listed_collectives') }} AS listed
      USING (capture_id, name)
    WHERE NOT starts_with(op.name, 'Total ')
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'ops_misplaced', NULL, count(*)
    FROM {{ ref('sources.parsed.merging.op_matches') }}
    WHERE is_misplaced AND NOT is_foreign
    GROUP BY ALL
    UNION ALL
    SELECT op.capture_id, 'starts_rounded', NULL, count(*)
    FROM {{ ref('sources.parsed.tables.ops') }} AS op
    JOIN (FROM {{ ref('sources.parsed.merging.op_tasks') }} WHERE task_index = op_index) AS own
      ON op.capture_id = own.capture_id AND op.row_index = own.op_index
    GROUP BY op.capture_id
    HAVING max(start_ns % 1000) = 0 AND count(*) FILTER (duration_ns % 1000 > 0) >= {{ ENOUGH }}
    UNION ALL
    SELECT capture_id, 'clock_since_boot', NULL, 1
    FROM {{ ref('sources.parsed.merging.profiles') }}
    WHERE start_ns < {{ 10 ** 18 }}
  )

{{ issues.worded('named') }}
