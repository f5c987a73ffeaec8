-- Host records that come after the end of a stream that kept pace with them until then. That is the
-- only trace of last slices that are gone with their `.done` files.
-- Grain: one row per capture that has such records.
-- Key: capture_id.
{% import 'macros/codes.sql' as codes %}
{# A few calls can be under way when collection stops. #}
{% set MOST_IN_FLIGHT = 8 %}
{% set PAIRS = [('launches', 'ops'), ('ops', 'launches'), ('launches', 'submissions')] %}
WITH
  launches AS (
    SELECT capture_id, end_tick AS tick
    FROM {{ ref('raw.api_event') }} AS record
    SEMI JOIN (
      FROM {{ ref('model.call_names') }} WHERE level = {{ codes.NODE_LEVEL }} AND name = 'launch'
    ) AS known USING (capture_id, level, type, item_id)
    WHERE level = {{ codes.NODE_LEVEL }}
  ),

  ops AS (
    SELECT capture_id, tick FROM {{ ref('raw.node_basic_info') }}
  ),

  submissions AS (
    SELECT capture_id, tick FROM {{ ref('raw.task_track') }}
  ),

  counts AS (
    {% for going_on, ending in PAIRS %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT capture_id, count(*) FILTER (tick > last_tick) AS later_count
    FROM {{ going_on }}
    JOIN (
      SELECT capture_id, max(tick) AS last_tick, count(*) AS own_count
      FROM {{ ending }}
      GROUP BY ALL
    ) AS ending USING (capture_id)
    GROUP BY capture_id, own_count
    HAVING own_count * 2 > count(*) - later_count
    {% endfor %}
  )

SELECT
  capture_id,
  -- How many ops are affected.
  max(later_count) AS record_count
FROM counts
WHERE later_count > {{ MOST_IN_FLIGHT }}
GROUP BY ALL
