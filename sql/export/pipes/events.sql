-- The text of each event in the timeline of one launch: a process for each core, lanes for each
-- pipe, and an arrow from the n-th setting of a flag to the n-th wait for it.
-- Grain: one row per event.
-- Key: none.
-- Needs: core.pipe_spans.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/code.sql' as code %}
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/trace.sql' as trace %}
{% set PLACE %}'"pid":', pid, ',"tid":', tid{% endset %}
WITH
  spans AS NOT MATERIALIZED (
    FROM {{ ref('export.pipes.spans') }} WHERE launch_number = {{ launch_number }}
  ),

  slots AS (
    SELECT core_name, lane, {{ intervals.slot_ns('start_ns', 'duration_ns') }} AS slot_ns
    FROM spans
    GROUP BY ALL
  ),

  slotted AS (
    FROM spans JOIN slots USING (core_name, lane)
  ),

  displaced AS MATERIALIZED (
    {{ intervals.dealt_to_extra_lanes('slotted', ['core_name', 'lane']) | indent(4) }}
  ),

  lanes AS MATERIALIZED (
    SELECT
      *,
      dense_rank() OVER (ORDER BY {{ code.block_id('core_name') }}, core_name) AS pid,
      row_number() OVER (
        ORDER BY core_name, NOT starts_with(lane, 'SCALAR'), lane, lane_number
      ) + {{ 10 ** 4 }} AS tid
    FROM (
      SELECT core_name, lane, 1 AS lane_number FROM slots
      UNION
      SELECT core_name, lane, lane_number FROM displaced
    )
  ),

  placed AS NOT MATERIALIZED (
    FROM (
      SELECT spans.*, coalesce(lane_number, 1) AS lane_number
      FROM spans
      LEFT JOIN displaced USING (core_name, lane, span_id)
    ) AS span
    JOIN lanes USING (core_name, lane, lane_number)
  ),

  flags AS MATERIALIZED (
    SELECT
      core_name, role, flag_id, span_id, pid, tid,
      start_ns + duration_ns - 1 AS at_ns,
      CASE role WHEN 'set' THEN pipe ELSE flag_pipe END AS setter,
      CASE role WHEN 'set' THEN flag_pipe ELSE pipe END AS waiter,
      row_number() OVER (
        PARTITION BY core_name, role, setter, waiter, flag_id ORDER BY at_ns, span_id
      ) AS occurrence
    FROM placed
    WHERE flag_pipe IS NOT NULL
  ),

  arrows AS MATERIALIZED (
    SELECT
      one.span_id, setter, waiter,
      unnest([
        {'phase': 's', 'pid': one.pid, 'tid': one.tid, 'at_ns': one.at_ns},
        {'phase': 'f', 'pid': other.pid, 'tid': other.tid, 'at_ns': other.at_ns}
      ], recursive := true)
    FROM (FROM flags WHERE role = 'set') AS one
    JOIN (FROM flags WHERE role = 'pipe_flag') AS other
      USING (core_name, setter, waiter, flag_id, occurrence)
    WHERE one.at_ns <= other.at_ns
  ),

  own_lines AS (
    SELECT address, path || ':' || line AS code
    FROM {{ ref('core.code_lines') }}
    WHERE launch_number = {{ launch_number }} AND is_innermost
  ),

  events AS (
    SELECT DISTINCT
      0 AS part,
      pid AS position,
      concat(
        '{"name":"process_name","ph":"M","pid":', pid, ',"args":{"name":',
        {{ trace.string('core_name') }}, '}}'
      ) AS json
    FROM lanes
    UNION ALL
    SELECT
      1,
      tid,
      concat(
        '{"name":"thread_name","ph":"M",', {{ PLACE }}, ',"args":{"name":',
        {{ trace.string("concat(lane, ' ' || nullif(lane_number, 1))") }}, '}}'
      )
    FROM lanes
    UNION ALL
    SELECT
      2,
      span_id,
      concat(
        '{"name":', {{ trace.string("coalesce(name, 'unknown')") }}, ',"ph":"X",', {{ PLACE }},
        ',"ts":', {{ clock.micros('start_ns') }}, ',"dur":', {{ clock.micros('duration_ns') }},
        ',"args":{"cycles":', cycles,
        ',"pc_addr":"0x' || lower(hex(address)) || '"',
        ',"flag":' || flag_id,
        ',"flag_pipe":' || {{ trace.string('upper(flag_pipe)') }},
        ',"code":' || {{ trace.string('code') }},
        '}}'
      )
    FROM placed
    LEFT JOIN own_lines USING (address)
    UNION ALL
    -- Perfetto points an arrow at whichever span begins later, so a wait's end gets its own span.
    SELECT
      3,
      span_id,
      concat(
        '{"name":"released","ph":"X",', {{ PLACE }}, ',"ts":', {{ clock.micros('at_ns') }},
        ',"dur":0.001}'
      )
    FROM arrows
    WHERE phase = 'f'
    UNION ALL
    SELECT
      CASE phase WHEN 's' THEN 4 ELSE 5 END,
      span_id,
      concat(
        '{"name":"flow","cat":', {{ trace.string("upper(setter) || 'To' || upper(waiter)") }},
        ',"ph":"', phase, '","bp":"e","id":', span_id, ',', {{ PLACE }},
        ',"ts":', {{ clock.micros('at_ns') }}, '}'
      )
    FROM arrows
  )

SELECT json FROM events ORDER BY part, position
