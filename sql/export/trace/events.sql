-- Every event that the export's cut leaves, as columns and as JSON. Spans come before arrows,
-- because Perfetto ties an arrow to a span of no length only if it has read that span already.
-- Grain: one row per event.
-- Key: none.
{% import 'export/trace/macros/cut.sql' as cut with context %}
{% import 'macros/clock.sql' as clock %}
{% import 'macros/trace.sql' as trace %}
{% set PLACE = "',\"pid\":', pid, ',\"tid\":', tid" %}
{% set is_older_kind = options.arrows == 'acl_to_npu' %}
WITH
  origins AS (
    FROM {{ ref('derived.trace.origins') }}
  ),

  metadata AS (
    {% if options.absolute_time %}
    SELECT * REPLACE (CASE name WHEN 'time_origin' THEN '{"epoch_ns":"0"}' ELSE args END AS args)
    {% endif %}
    FROM {{ ref('derived.trace.metadata_events') }}
    {% if options.critical_path %}
    UNION ALL BY NAME
    SELECT DISTINCT
      capture_id, is_framework, pid, tid, 'thread_name' AS name,
      json_object('name', thread_name)::VARCHAR AS args
    FROM {{ ref('export.trace.critical_path') }}
    {% endif %}
  ),

  arrows AS (
    FROM {{ ref('derived.trace.placed_arrows') }}
    {% if is_older_kind %}
    WHERE is_framework
    UNION ALL BY NAME
    {{ trace.placed(ref('export.trace.acl_arrows')) }}
    {% endif %}
  ),

  -- In the vendor's forms an arrow ends where its target begins, even if it then points back.
  kept_arrows AS (
    SELECT
      * EXCLUDE (is_turned, target_ns),
      {{ options.absolute_time }} OR {{ is_older_kind }} AND NOT is_framework AS is_exact,
      arrow.is_turned AND NOT is_exact AS is_turned,
      CASE WHEN is_exact THEN target_start_ns ELSE arrow.target_ns END AS target_ns
    FROM arrows AS arrow
    WHERE {{ cut.keeps_lane('arrow', 'source_pid', 'source_tid') }}
      AND {{ cut.keeps_lane('arrow', 'target_pid', 'target_tid') }}
      AND {{ cut.keeps_time('arrow', 'source_ns', 'source_end_ns') }}
      AND {{ cut.keeps_time('arrow', 'target_start_ns', 'target_end_ns') }}
    {% if options.absolute_time %}
    -- msprof-analyze lists an operator's kernels in the order of their arrows.
    ORDER BY target_start_ns, flow_id
    {% endif %}
  ),

  arrow_ends AS (
    {{ trace.arrow_ends('kept_arrows') }}
  )

SELECT
  capture_id, is_framework, 'M' AS phase, name, NULL::VARCHAR AS category, pid, tid,
  NULL::BIGINT AS start_ns, NULL::BIGINT AS duration_ns, NULL::BIGINT AS flow_id, args,
  concat('{"name":"', name, '"', {{ PLACE }}, ',"ph":"M","args":', args, '}') AS json
FROM metadata
WHERE name IN {{ trace.NOTES }}
  OR name LIKE 'process%' AND {{ cut.keeps_lane('metadata', 'pid') }}
  OR name LIKE 'thread%' AND {{ cut.keeps_lane('metadata', 'pid', 'tid') }}

UNION ALL

SELECT
  capture_id, is_framework, 'X', name, category, pid, tid, start_ns, duration_ns, NULL, args,
  concat(
    '{"name":', name_json, {{ PLACE }}, ',"ts":', {{ cut.ts('start_ns', 'origin_ns') }},
    ',"dur":', {{ clock.micros('duration_ns') }}, ',"cat":"' || category || '"',
    ',"ph":"X","args":', args, '}'
  )
{% if options.critical_path %}
FROM (
  FROM {{ ref('derived.trace.placed_spans') }}
  UNION ALL BY NAME
  FROM {{ ref('export.trace.critical_path') }}
) AS span
{% else %}
FROM {{ ref('derived.trace.placed_spans') }} AS span
{% endif %}
JOIN origins USING (capture_id)
WHERE {{ cut.keeps_lane('span', 'pid', 'tid') }}
  AND {{ cut.keeps_time('span', 'start_ns', 'start_ns + duration_ns') }}

UNION ALL

SELECT
  capture_id, false, 'C', name, NULL, pid, 0, start_ns, NULL, NULL, args,
  concat(
    '{"name":', {{ trace.string('name') }}, ',"pid":', pid, ',"tid":0,"ts":',
    {{ cut.ts('start_ns', 'origin_ns') }}, ',"ph":"C","args":', args, '}'
  )
FROM {{ ref('derived.trace.counter_points') }} AS point
JOIN origins USING (capture_id)
WHERE {{ cut.keeps_lane('point', 'pid') }} AND {{ cut.keeps_time('point', 'start_ns', 'start_ns') }}

UNION ALL

SELECT
  capture_id, is_framework, phase, name, category, pid, tid, start_ns, NULL, flow_id, NULL,
  concat(
    '{"name":"', name, '"', {{ PLACE }}, ',"ts":', {{ cut.ts('start_ns', 'origin_ns') }},
    ',"ph":"', phase, '","cat":"', category, '","id":', flow_id,
    CASE phase WHEN 'f' THEN ',"bp":"e"}' ELSE '}' END
  )
FROM arrow_ends
JOIN origins USING (capture_id)
