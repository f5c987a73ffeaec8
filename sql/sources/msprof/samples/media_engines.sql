-- The work of the DVPP engines, which code and scale images and video. The driver gives totals.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=dvpp).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set KINDS = ['VDEC', 'JPEGD', 'PNGD', 'JPEGE', 'VPC', 'VENC', 'SCD'] %}
WITH
  records AS (
    {{ sampling.lines(
      ['dvpp'], 'engine', ['unit', 'type', 'number', 'busy_us', 'frames', 'percent'],
      ['unit', 'type', 'number']
    ) }} AND at_ns IS NOT NULL
  ),

  engines AS (
    SELECT
      *,
      concat(
        coalesce({{ KINDS }}[type::INTEGER + 1], type), ' ', coalesce(nullif(unit, ''), '0'), '.',
        number
      ) AS engine
    FROM records
  ),

  intervals AS (
    SELECT
      *,
      {{ sampling.growth('busy_us', 'engine') }} * 1000 AS busy_ns,
      {{ sampling.growth('frames', 'engine') }} AS frame_count,
      {{ sampling.interval('engine') }}
    FROM engines
  )

{{ sampling.samples('intervals', {
  'dvpp_utilization': 'busy_ns / interval_ns',
  'dvpp_frames': 'frame_count',
  'dvpp_total_utilization': 'percent / 100',
}, 'engine') }}
