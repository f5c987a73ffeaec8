-- The phases of fused ops' turns. A user's marker with such a name is also on the host.
-- Into: core.turn_phases.
-- Needs: sources.parsed.trace.task_parts.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  row_index AS phase_index,
  {{ parsed.device() }} AS device_id,
  {{ parsed.small_id('stream_id') }} AS stream_id,
  {{ parsed.id('task_id') }} AS task_id,
  split_part(name, ' ', 1) AS phase,
  TRY_CAST(split_part(name, ' ', 2) AS INTEGER) AS turn,
  start_ns,
  duration_ns
FROM {{ ref('sources.parsed.trace.task_parts') }} AS part
ANTI JOIN {{ ref('sources.parsed.trace.markers') }} AS marker USING (capture_id, name)
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WHERE instruction_id IS NULL
