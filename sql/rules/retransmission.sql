-- Collectives that HCCL retried, or that lasted as long as RDMA's timeout though no rank was late.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  rdma_groups AS (
    SELECT DISTINCT capture_id, group_id, true AS lists_rdma
    FROM {{ ref('core.link_totals') }}
    WHERE link IN ('RDMA', 'ROCE')
  ),

  retries AS (
    SELECT capture_id, collective_index AS op_index, false AS is_kernel, is_retried
    FROM {{ ref('core.collectives') }}
    WHERE is_retried
  ),

  suspects AS (
    SELECT capture_id, device_id, name, is_retried, coalesce(transfer_ns, duration_ns) AS lost_ns
    FROM {{ ref('derived.communication.timings') }} AS op
    LEFT JOIN retries USING (capture_id, op_index, is_kernel)
    LEFT JOIN rdma_groups USING (capture_id, group_id)
    WHERE is_retried OR (
      coalesce(has_rdma, lists_rdma)
      AND transfer_ns >= {{ threshold('retransmission', 'timeout_ns') }}
      AND coalesce(moved_bytes, size_bytes, 0)
        < transfer_ns * {{ threshold('slow_link', 'floor_gb_per_s') }}
    )
  )

SELECT
  capture_id, device_id,
  sum(lost_ns) AS at_stake_ns,
  concat_ws(
    ' ',
    CASE WHEN count(is_retried) > 0
      THEN format('HCCL retried {}.', {{ wording.counted('count(is_retried)', 'collective') }})
    END,
    CASE WHEN count(is_retried) < count(*) THEN format(
      '{} over RDMA lasted as long as the RDMA timeout or longer after all ranks had arrived.',
      {{ wording.counted('count(*) - count(is_retried)', 'collective') }}
    ) END,
    format(
      'The longest collective, {}, took {}.', arg_max(name, lost_ns),
      {{ wording.time('max(lost_ns)') }}
    )
  ) AS evidence
FROM suspects
GROUP BY capture_id, device_id
