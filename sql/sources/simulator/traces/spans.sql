-- The instructions in the traces. That of all cores gives a flag as its two ends.
-- Grain: one row per execution.
-- Key: none.
-- Needs: raw.simulator_events.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set MOST_US = 10 ** 7 %}
WITH
  events AS NOT MATERIALIZED (
    SELECT event.*, launch_number, timeline_id
    FROM {{ ref('raw.simulator_events') }} AS event
    JOIN {{ ref('sources.simulator.timelines') }} AS timeline
      ON event.capture_id = timeline.capture_id AND event.file_id = timeline.file_id
      AND CASE WHEN starts_with(event.pid, 'core') THEN event.pid ELSE '' END = timeline.pid
  ),

  -- On an A5 several pipes share a process.
  processes AS (
    SELECT capture_id, file_id, pid, min(process_name) AS process_name
    FROM {{ ref('raw.simulator_events') }}
    WHERE name = 'process_name'
    GROUP BY ALL
    HAVING min(process_name) = max(process_name)
  ),

  flag_ends AS (
    SELECT capture_id, timeline_id, id, name, max(at_us) AS end_us
    FROM events
    WHERE phase = 'E'
    GROUP BY ALL
  ),

  spans AS (
    SELECT events.*, coalesce(duration_us, end_us - at_us) AS length_us
    FROM events
    LEFT JOIN flag_ends USING (capture_id, timeline_id, id, name)
    WHERE phase IN ('X', 'B')
  )

SELECT
  {{ instructions.LAUNCH }}, timeline_id, name, operands, code, at_us, length_us,
  {{ instructions.address('spans.address') }} AS address,
  CASE WHEN starts_with(pid, 'core') THEN tid ELSE processes.process_name END AS lane,
  -- A flag's number can differ each time, and the other operands do not matter.
  CASE WHEN regexp_matches(name, '^(SET|WAIT)_[FECI]', 'i') THEN coalesce(operands, '') ELSE '' END
    AS flag_operands
FROM spans
LEFT JOIN processes USING (capture_id, file_id, pid)
WHERE at_us BETWEEN 0 AND {{ MOST_US }} AND length_us BETWEEN 0 AND {{ MOST_US }}
  AND {{ instructions.address('spans.address') }} IS NOT NULL
  AND coalesce(lane, '') NOT IN ('CACHEMISS', 'USERMARK')
