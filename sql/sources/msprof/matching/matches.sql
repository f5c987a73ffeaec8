-- Each execution with the submission that has its ids. One submission may run many times, as in a
-- graph. Several with the same ids pair in order if the counts agree, and otherwise not at all.
-- Grain: one row per execution that ended after collection began.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set task = ids.TASK | join(', ') %}
WITH
  repeated_submissions AS (
    {{ rows.repeats(ref('sources.msprof.host.submissions'), ids.TASK, 'track_index', 'tick') }}
  ),

  repeated_executions AS (
    {{ rows.repeats(
      ref('sources.msprof.matching.placed_executions'), ids.TASK + ['context_id'], 'task_index',
      'start_tick'
    ) }}
  ),

  submitted AS (
    SELECT
      {% for column in ids.TASK %}
      submission.{{ column }},
      {% endfor %}
      submission.track_index,
      submission.thread_id,
      {{ ticks.to_ns('submission.tick', 'host') }} AS submitted_ns,
      submission.call_index,
      submission.communication_index,
      kind.submission_kind_id,
      op.is_model_load,
      -- Without flips, a repeat outside a model could as well be a wrap whose launch is lost.
      host.has_flips OR op.is_model_load AS may_repeat,
      coalesce(repeated.occurrence, 0) AS turn,
      repeated.occurrence_count AS turn_count
    FROM {{ ref('sources.msprof.host.submissions') }} AS submission
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    LEFT JOIN repeated_submissions AS repeated USING (capture_id, track_index)
    JOIN {{ ref('sources.msprof.host.submission_kinds') }} AS kind
      ON {{ rows.same_facts('submission', 'kind', facts.SUBMISSION) }}
    JOIN {{ ref('sources.msprof.host.submitted_ops') }} AS op
      ON kind.capture_id = op.capture_id AND kind.submission_kind_id = op.submission_kind_id
  ),

  reused_ids AS (
    SELECT DISTINCT {{ task }}, repeated.occurrence_count AS turn_count
    FROM {{ ref('sources.msprof.host.submissions') }} AS submission
    JOIN repeated_submissions AS repeated USING (capture_id, track_index)
  ),

  subtasks AS (
    SELECT {{ task }}, max(context_id) AS last_context_id
    FROM {{ ref('sources.msprof.matching.placed_executions') }}
    WHERE context_id <> {{ codes.NONE }}
    GROUP BY ALL
  ),

  group_streams AS (
    SELECT DISTINCT capture_id, TRY_CAST(stream_id AS INTEGER) AS stream_id
    FROM {{ ref('sources.msprof.aicpu.kernel_streams') }}
  ),

  executed AS (
    SELECT
      execution.*,
      {{ ticks.to_ns('execution.start_tick', 'device') }} AS start_ns,
      {{ ticks.to_ns('execution.end_tick', 'device') }} AS end_ns,
      device.start_ns AS collection_start_ns,
      subtasks.last_context_id,
      group_stream.stream_id IS NOT NULL AS is_on_group_stream,
      sizes.block_count AS device_block_count,
      sizes.mix_ratio AS device_mix_ratio,
      coalesce(repeated.occurrence, 1) AS occurrence,
      repeated.occurrence IS NOT NULL AS is_repeated,
      CASE
        WHEN reused.turn_count IS NULL THEN 0
        WHEN reused.turn_count = repeated.occurrence_count THEN repeated.occurrence
      END AS turn
    FROM {{ ref('sources.msprof.matching.placed_executions') }} AS execution
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    LEFT JOIN repeated_executions AS repeated USING (capture_id, task_index)
    LEFT JOIN reused_ids AS reused USING ({{ task }})
    LEFT JOIN subtasks USING ({{ task }})
    LEFT JOIN group_streams AS group_stream USING (capture_id, stream_id)
    LEFT JOIN (
      SELECT * EXCLUDE (batch_id), batch_id AS logged_batch_id
      FROM {{ ref('sources.msprof.device.device_block_counts') }}
    ) AS sizes USING ({{ ids.STREAM | join(', ') }}, task_id, logged_batch_id)
  ),

  candidates AS (
    SELECT
      executed.*,
      submitted.* EXCLUDE ({{ task }}, turn),
      executed.is_repeated AND executed.turn = 0 AS is_rerun,
      -- Whether the ids fit more than one reading, so that no submission is taken.
      executed.turn IS NULL
        OR coalesce(is_rerun AND NOT submitted.may_repeat, false)
        OR is_unplaced AS is_ambiguous
    FROM executed
    LEFT JOIN submitted USING ({{ task }}, turn)
  )

SELECT
  {{ ids.STREAM | join(', ') }},
  task_id,
  CASE WHEN batch_id < 0 THEN logged_batch_id ELSE batch_id END AS batch_id,
  task_index,
  context_id,
  type_code,
  start_tick,
  end_tick,
  -- When the device began it.
  start_ns,
  -- When the device finished it.
  end_ns,
  -- The highest sub-task number under the same task; NULL if it has no sub-tasks.
  last_context_id,
  -- Whether it is only the task around sub-tasks.
  context_id = {{ codes.NONE }} AND last_context_id IS NOT NULL AS has_subtasks,
  -- Blocks launched, where the device decided that.
  device_block_count,
  -- Blocks on the other kind of core for each of those.
  device_mix_ratio,
  -- Whether its stream's AI CPU kernels communicate for a group.
  is_on_group_stream,
  is_ambiguous,
  -- Whether it has another batch than the device counted.
  candidates.batch_id >= 0 AND candidates.batch_id <> logged_batch_id AS is_repaired,
  -- Whether its ids ran more than once for one launch, or for none.
  coalesce(is_rerun, false) AS is_rerun,
  -- Which of those runs it is, from 1.
  CASE WHEN candidates.is_rerun THEN occurrence ELSE 1 END::INTEGER AS occurrence,
  -- Whether the submission was made for a graph, and not for this one execution.
  coalesce(NOT is_ambiguous AND (is_model_load OR is_rerun AND may_repeat), false) AS is_replay,
  -- Whether it is known to be a graph's work, even if the graph's launch is not.
  is_replay OR coalesce(is_rerun AND NOT is_ambiguous, false) AS is_of_graph,
  {% for column in (
    'track_index', 'submission_kind_id', 'thread_id', 'call_index', 'communication_index'
  ) %}
  CASE WHEN NOT is_ambiguous THEN {{ column }} END AS {{ column }},
  {% endfor %}
  -- When the runtime put it on its stream.
  CASE WHEN NOT is_ambiguous THEN submitted_ns END AS submitted_ns
FROM candidates
WHERE end_ns >= collection_start_ns
