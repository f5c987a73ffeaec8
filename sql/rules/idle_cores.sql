-- Kernels with fewer blocks than cores, or with a last round of blocks that fills few of them.
-- Grain: one row per device and op.
-- Key: capture_id, device_id, subject.
-- Applies: npu.
-- Requires: kernels, block_counts, core_count.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  wasteful AS (
    SELECT
      *,
      1 - block_count / (ceil(block_count / core_count) * core_count) AS idle_ratio,
      (total_ns * idle_ratio)::BIGINT AS lost_ns
    FROM {{ ref('derived.totals.kernels') }}
    WHERE computes
      AND block_count > 0
      AND core_count > 0
      AND total_ns >= execution_count * {{ threshold('idle_cores', 'long_ns') }}
  ),

  ops AS (
    SELECT
      capture_id, device_id, op,
      sum(execution_count) AS execution_count,
      sum(lost_ns) AS lost_ns,
      bool_or(op_class IS NOT NULL) AS is_built_in,
      max({'lost_ns': lost_ns, 'blocks': block_count, 'cores': core_count, 'ratio': idle_ratio})
        AS worst
    FROM wasteful
    WHERE idle_ratio >= {{ threshold('idle_cores', 'idle_ratio') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  op AS subject,
  CASE WHEN is_built_in THEN 'built_in' END AS variant,
  lost_ns AS at_stake_ns,
  format(
    '{} ran with {} on {} cores, which leaves {} of the core time unused. It left cores idle '
      || 'in {}.',
    op, {{ wording.counted('worst.blocks', 'block') }}, worst.cores,
    {{ wording.percent('worst.ratio') }}, {{ wording.counted('execution_count', 'execution') }}
  ) AS evidence
FROM ops
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE lost_ns >= kernel_ns * {{ threshold('idle_cores', 'kernel_ratio') }}
