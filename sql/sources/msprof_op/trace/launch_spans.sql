-- The spans of each launch's trace. One that partly overlaps another goes to an extra lane.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/lookup.sql' as lookup %}
{% set LANE = ['capture_id', 'launch_number', 'process', 'lane'] %}
{% set COLOUR_COUNT = 12 %}
WITH
  slots AS (
    SELECT
      {{ LANE | join(', ') }}, {{ intervals.slot_ns('start_ns', 'duration_ns') }} AS slot_ns
    FROM {{ ref('sources.msprof_op.trace.timed_spans') }}
    GROUP BY ALL
  ),

  spans AS (
    SELECT *, colour % {{ COLOUR_COUNT }} AS colour_code
    FROM {{ ref('sources.msprof_op.trace.timed_spans') }} AS span
    JOIN slots USING ({{ LANE | join(', ') }})
  ),

  dealt AS (
    {{ intervals.dealt_to_extra_lanes('spans', LANE) }}
  )

SELECT
  {{ blocks.LAUNCH }},
  span_id,
  process,
  -- The lane where it is drawn.
  concat(lane, ' (' || dealt.lane_number || ')') AS lane,
  lane_order,
  -- Numbers the lanes of a process.
  dense_rank() OVER (
    PARTITION BY {{ blocks.LAUNCH }}, process
    ORDER BY lane_order NULLS FIRST, spans.lane, dealt.lane_number NULLS FIRST
  ) AS tid,
  name,
  -- The viewer's name for its colour.
  {{ lookup.enum_name('colour', 'colour_code') }} AS colour_name,
  start_ns,
  duration_ns,
  args
FROM spans
LEFT JOIN dealt USING ({{ LANE | join(', ') }}, span_id)
