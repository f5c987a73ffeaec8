-- The host's batch for each execution on a doubtful stream: that of the last launch with its ids.
-- Grain: one row per execution on such a stream.
-- Key: capture_id, task_index.
-- Storage: temporary.
-- Needs: sources.msprof.matching.miscounted_streams.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set stream = ids.STREAM | join(', ') %}
{# More than the clocks drift apart in a long capture, and less than ids take to wrap. #}
{% set DRIFT_NS = 50 * 10 ** 6 %}
WITH
  destructions AS (
    SELECT {{ stream }}, track.tick, {{ ticks.to_ns('track.tick', 'host') }} AS at_ns
    FROM {{ ref('sources.msprof.host.tracks') }} AS track
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    WHERE is_flip AND flip_number = {{ codes.DESTROYED_STREAM_FLIP }}
  ),

  launches AS (
    SELECT
      {{ stream }}, task_id, batch_id, tick, track_index,
      model_type IS NOT NULL OR is_captured AS may_replay,
      {{ ticks.to_ns('submission.tick', 'host') }} AS submitted_ns
    FROM {{ ref('sources.msprof.host.submissions') }} AS submission
    SEMI JOIN {{ ref('sources.msprof.matching.miscounted_streams') }} AS doubtful
      USING ({{ stream }})
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
  ),

  -- A task can seem to start before its launch, but not before its stream was made anew, nor
  -- nearer to the previous launch with its id than to its own.
  reaches AS (
    SELECT
      launch.*,
      greatest(
        submitted_ns - {{ DRIFT_NS }},
        destruction.at_ns,
        submitted_ns - (submitted_ns - lag(submitted_ns) OVER same_id) // 4
      ) AS earliest_ns
    FROM launches AS launch
    ASOF LEFT JOIN destructions AS destruction
      ON {{ rows.same('launch', 'destruction', ids.STREAM) }}
      AND launch.tick > destruction.tick
    WINDOW same_id AS (
      PARTITION BY launch.capture_id, launch.device_id, launch.stream_id, task_id
      ORDER BY launch.tick
    )
  ),

  runs AS (
    SELECT execution.*, {{ ticks.to_ns('execution.start_tick', 'device') }} AS start_ns
    FROM {{ ref('sources.msprof.device.executions') }} AS execution
    SEMI JOIN {{ ref('sources.msprof.matching.miscounted_streams') }} AS doubtful
      USING ({{ stream }})
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  ),

  -- A stream runs each launch once, and in order. One that has run already, or is older than one
  -- that has, is not this task's: its own is lost.
  fits AS (
    SELECT
      run.capture_id, run.device_id, run.stream_id, run.task_id, run.task_index, launch.batch_id,
      launch.may_replay OR (
        launch.tick >= max(launch.tick) FILTER (NOT launch.may_replay) OVER so_far
        AND row_number() OVER same_launch = 1
      ) AS is_its_own
    FROM runs AS run
    ASOF LEFT JOIN reaches AS launch
      ON {{ rows.same('run', 'launch', ids.STREAM + ['task_id']) }}
      AND run.start_ns >= launch.earliest_ns
    WINDOW so_far AS (
      PARTITION BY run.capture_id, run.device_id, run.stream_id ORDER BY run.start_tick
    ), same_launch AS (
      PARTITION BY run.capture_id, launch.track_index, run.context_id ORDER BY run.start_tick
    )
  )

SELECT
  capture_id,
  task_index,
  -- NULL if no launch fits.
  CASE WHEN is_its_own THEN batch_id END AS batch_id,
  -- Whether any launch has its ids.
  namesake.task_id IS NOT NULL AS has_namesake
FROM fits
LEFT JOIN (SELECT DISTINCT {{ stream }}, task_id FROM launches) AS namesake
  USING ({{ stream }}, task_id)
