-- Every host call that has a beginning and an end.
-- Grain: one row per API record or pair of events.
-- Key: capture_id, call_index.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set columns -%}
capture_id, stream_offset, level, type, thread_id, item_id, begin_tick, end_tick
{%- endset %}
WITH
  reported AS (
    SELECT {{ columns }} FROM {{ ref('raw.api_event') }}
    UNION ALL
    SELECT {{ columns }} FROM {{ ref('sources.msprof.host.paired_events') }}
  )

SELECT
  capture_id,
  -- The record's position among the capture's API records.
  reported.stream_offset // 40 AS call_index,
  reported.level,
  reported.type,
  reported.thread_id,
  reported.item_id,
  reported.begin_tick,
  reported.end_tick,
  -- When the call began.
  {{ ticks.to_ns('reported.begin_tick', 'host') }} AS start_ns,
  -- When the call returned.
  {{ ticks.to_ns('reported.end_tick', 'host') }} AS end_ns,
  -- When collection began.
  host.start_ns AS capture_start_ns
FROM reported
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
WHERE reported.begin_tick <= reported.end_tick
  AND {{ ticks.is_plausible('reported.begin_tick', 'host') }}
  AND {{ ticks.is_plausible('reported.end_tick', 'host') }}
