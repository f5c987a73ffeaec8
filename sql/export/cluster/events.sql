-- One capture's part of a cluster trace. The parameters give its place among the others.
-- Grain: one row per event.
-- Key: none.
{% import 'export/trace/macros/cut.sql' as cut with context %}
{% import 'macros/clock.sql' as clock %}
{% import 'macros/trace.sql' as trace %}
WITH
  events AS NOT MATERIALIZED (
    SELECT phase, name, category, pid, tid, start_ns, duration_ns, flow_id, args
    FROM {{ ref('export.trace.events') }}
  ),

  described AS (
    SELECT
      pid,
      max(args ->> 'name') AS process_name,
      max(args ->> 'labels') AS label,
      max((args ->> 'sort_index')::BIGINT) AS sort_index
    FROM events
    WHERE phase = 'M' AND starts_with(name, 'process_')
    GROUP BY pid
  ),

  processes AS (
    SELECT
      pid,
      $position * $pid_step + row_number() OVER (ORDER BY sort_index, pid) AS own_pid,
      concat_ws(' ', coalesce($owners::JSON ->> label, $owners::JSON ->> 'CPU'), process_name)
        AS process_name,
      concat(label, $remark::VARCHAR) AS label
    FROM described
  ),

  placed AS (
    SELECT
      event.* REPLACE (
        own_pid AS pid,
        start_ns + $shift_ns AS start_ns,
        flow_id * $capture_count + $position - 1 AS flow_id,
        CASE
          WHEN phase <> 'M' THEN args
          WHEN name = 'process_name' THEN json_object('name', process_name)::VARCHAR
          WHEN name = 'process_labels' THEN json_object('labels', label)::VARCHAR
          WHEN name = 'process_sort_index' THEN json_object('sort_index', own_pid)::VARCHAR
          ELSE args
        END AS args
      )
    FROM events AS event
    JOIN processes USING (pid)
    WHERE phase <> 'M' OR name NOT IN {{ trace.NOTES }}
  )

SELECT
  concat(
    '{"name":', {{ trace.string('name') }}, ',"pid":', pid, ',"tid":', tid, ',"ph":"', phase, '"',
    CASE
      WHEN phase <> 'M' THEN concat(',"ts":', {{ cut.ts('start_ns', '$origin_ns::BIGINT') }})
    END,
    ',"dur":' || {{ clock.micros('duration_ns') }},
    ',"cat":' || {{ trace.string('category') }},
    ',"id":' || flow_id,
    CASE phase WHEN 'f' THEN ',"bp":"e"' END,
    ',"args":' || args,
    '}'
  ) AS json
FROM placed
