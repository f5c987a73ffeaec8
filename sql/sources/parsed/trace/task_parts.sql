-- The spans that have a task's ids, and are no task: phases of turns, and instructions of a
-- collective unit.
-- Grain: one row per span.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/trace.sql' as trace %}
{% set NAMES = table('turn_phases') | join('|', attribute='phase') %}
FROM {{ trace.events(
  "phase = 'X' AND task_id IS NOT NULL AND coalesce(task_type, transport) IS NULL AND (
        instruction_id IS NOT NULL AND name IN ('LoopGroup', 'Wait')
        OR regexp_full_match(name, '(" ~ NAMES ~ ") [0-9]{1,3}')
      )"
) }} AS event
