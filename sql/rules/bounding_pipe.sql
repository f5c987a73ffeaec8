-- The busiest pipe of each op that takes much of the time. One that keeps the cube unit busy is as
-- it should be. At stake is the time in which the op does no arithmetic; or, where a stall is the
-- cause, the time of that.
-- Grain: one row per device and op.
-- Key: capture_id, device_id, subject.
-- Applies: npu.
{% import 'macros/pipes.sql' as pipes %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  kernels AS NOT MATERIALIZED (
    FROM {{ ref('derived.totals.kernels') }} WHERE computes_on_cores
  ),

  major_ops AS MATERIALIZED (
    SELECT
      capture_id, device_id, op,
      bool_or(op_class IS NOT NULL) AS is_built_in,
      bool_or(is_mix AND 'simulated' NOT IN capabilities) AS may_hide_flags,
      sum(total_ns) AS total_ns,
      sum(total_ns) / nullif(kernel_ns, 0) AS share
    FROM kernels
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    GROUP BY capture_id, device_id, op, kernel_ns
    HAVING share >= {{ threshold('bounding_pipe', 'kernel_ratio') }}
  ),

  major_kinds AS (
    SELECT DISTINCT capture_id, device_id, task_kind_id, op
    FROM kernels
    SEMI JOIN major_ops USING (capture_id, device_id, op)
  ),

  loads AS (
    SELECT capture_id, device_id, op, core, pipe, busy_cycles, cycles
    FROM {{ ref('core.pipe_loads') }} AS pipe_load
    JOIN major_kinds USING (capture_id, device_id, task_kind_id)
    UNION ALL
    SELECT capture_id, kernels.device_id, op, core, pipe, busy_cycles, cycles
    FROM {{ ref('core.pipe_loads') }} AS pipe_load
    JOIN kernels USING (capture_id, launch_number)
  ),

  bounds AS MATERIALIZED (
    {{ pipes.bounds('loads', 'capture_id, device_id, op') }}
  ),

  stalls AS (
    SELECT
      capture_id, device_id, op,
      bool_or(cause IN ('issuing', 'cross_core_flag')) AS is_scalar_split,
      max(stall_ratio) FILTER (cause = 'bank_conflict') AS conflict_ratio,
      max({
        'ratio': stall_ratio, 'cause': cause, 'core': core, 'waits_for': waits_for,
        'flag_ids': flag_ids
      }) FILTER (
        category = 'wait' AND stall_ratio >= {{ threshold('bounding_pipe', 'stall_ratio') }}
      ) AS wait
    FROM {{ ref('derived.launches.kernel_stalls') }}
    GROUP BY ALL
  ),

  diagnoses AS (
    SELECT
      *,
      CASE
        WHEN bound_by = 'none' AND wait.cause = 'cross_core_flag' THEN 'flags'
        WHEN bound_by = 'none' AND wait.cause = 'instruction_miss' THEN 'misses'
        WHEN bound_by = 'vector'
          AND conflict_ratio >= {{ threshold('bounding_pipe', 'stall_ratio') }} THEN 'conflicts'
        WHEN bound_by = 'scalar' AND may_hide_flags AND is_scalar_split IS NOT TRUE
          THEN 'scalar_or_flags'
        ELSE bound_by
      END AS diagnosis
    FROM bounds
    JOIN major_ops USING (capture_id, device_id, op)
    LEFT JOIN stalls USING (capture_id, device_id, op)
  ),

  -- Where no op is major there is nothing to find, provided that pipes were counted.
  checked AS (
    SELECT capture_id, device_id FROM bounds
    UNION ALL
    SELECT capture_id, device_id
    FROM {{ ref('derived.totals.devices') }} AS device
    ANTI JOIN major_ops USING (capture_id, device_id)
    WHERE 'pipes' IN capabilities
  )

SELECT
  capture_id, device_id,
  op AS subject,
  diagnosis || CASE WHEN is_built_in THEN '_built_in' ELSE '' END AS variant,
  CASE WHEN diagnosis NOT IN ('flags', 'conflicts') THEN 'info' END AS severity,
  total_ns * CASE
    WHEN diagnosis = 'conflicts' THEN conflict_ratio
    -- The scalar unit runs ahead, so some of its waiting hides behind the other pipes' work.
    WHEN diagnosis IN ('flags', 'misses') THEN least(wait.ratio, 1 - busiest.ratio)
    ELSE greatest(1 - arithmetic_ratio, 0)
  END AS at_stake_ns,
  concat(
    format(
      '{} takes {} of the kernel time. Its busiest pipe is {}{}. This pipe is busy in {} of '
        || 'the cycles',
      op, {{ wording.percent('share') }}, busiest.pipe,
      CASE busiest.core WHEN 'core' THEN '' ELSE ' on the ' || busiest.core || ' cores' END,
      {{ wording.percent('busiest.ratio') }}
    ),
    CASE
      WHEN busiest.pipe NOT IN ('cube', 'vec')
        THEN '. Arithmetic takes ' || {{ wording.percent('arithmetic_ratio') }} || ' of the cycles'
    END,
    '.',
    CASE
      WHEN diagnosis = 'conflicts'
        THEN ' Bank conflicts take ' || {{ wording.percent('conflict_ratio') }} || ' of the cycles.'
      WHEN bound_by = 'none' THEN format(
        ' The {}cores spend {} of their cycles waiting for {}.',
        CASE wait.core WHEN 'core' THEN '' ELSE wait.core || ' ' END,
        {{ wording.percent('wait.ratio') }},
        {{ pipes.awaited('wait') }}
      )
    END
  ) AS evidence
FROM diagnoses
WHERE diagnosis <> 'cube'
UNION ALL BY NAME
SELECT
  capture_id, device_id, CASE WHEN 'kernels' IN capabilities THEN 'pipes' ELSE 'kernels' END AS lack
FROM {{ ref('derived.totals.devices') }} AS device
ANTI JOIN checked USING (capture_id, device_id)
