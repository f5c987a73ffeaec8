-- Kernels with fewer blocks than cores, or with a last round of blocks that fills few of them.
WITH
  kernels AS (
    SELECT
      {{ DEVICE }}, op, block_count, execution_count, total_ns,
      CASE
        WHEN core_type IN ('AI_CORE', 'MIX_AIC') THEN cube_core_count
        WHEN core_type IN ('AI_VECTOR_CORE', 'MIX_AIV') THEN vector_core_count
      END AS core_count
    FROM kernel_totals
    JOIN devices USING ({{ DEVICE }})
    WHERE NOT is_helper
    UNION ALL
    SELECT {{ DEVICE }}, kernel_name, block_dim, 1, duration_ns, core_count FROM launches
  ),

  wasteful AS (
    SELECT
      *,
      1 - block_count / (ceil(block_count / core_count) * core_count) AS idle_ratio,
      (total_ns * idle_ratio)::BIGINT AS lost_ns
    FROM kernels
    WHERE block_count > 0
      AND core_count > 0
      AND total_ns >= execution_count * {{ threshold('long_ns') }}
  ),

  ops AS (
    SELECT
      {{ DEVICE }}, op,
      sum(execution_count) AS execution_count,
      sum(lost_ns) AS lost_ns,
      max({'lost_ns': lost_ns, 'blocks': block_count, 'cores': core_count, 'ratio': idle_ratio})
        AS worst
    FROM wasteful
    WHERE idle_ratio >= {{ threshold('idle_ratio') }}
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  op AS subject,
  lost_ns AS at_stake_ns,
  format(
    '{} had {} for {} cores, which leaves {} of their time unused, in {}.',
    op, {{ counted('worst.blocks', 'block') }}, worst.cores, {{ percent('worst.ratio') }},
    {{ counted('execution_count', 'run') }}
  ) AS evidence
FROM ops
JOIN devices USING ({{ DEVICE }})
WHERE lost_ns >= kernel_ns * {{ threshold('kernel_ratio') }}
UNION ALL BY NAME
{{ lacking(['kernels', 'block_counts', 'core_count']) }}
