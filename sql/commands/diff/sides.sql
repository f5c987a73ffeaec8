-- What is known of each side, for judging whether the two can be compared.
-- Grain: one row per side.
WITH
  captures AS (
    SELECT
      side,
      list(capture_id ORDER BY capture_id) AS capture_ids,
      string_agg(DISTINCT chip, ', ' ORDER BY chip) AS chip,
      string_agg(DISTINCT profiling_level::VARCHAR, ', ' ORDER BY profiling_level::VARCHAR) AS level
    FROM {{ ref('v1.capture.captures') }}
    GROUP BY side
  ),

  workers AS (
    SELECT
      side,
      count(DISTINCT worker) AS worker_count,
      CASE WHEN count(rank) = count(*) THEN list(DISTINCT rank ORDER BY rank) END AS ranks,
      bool_or(counted.step_count = 0) AS has_only_warmup,
      bool_and(counted.step_count IS NOT NULL) AS has_steps,
      min(counted.step_count) AS step_count,
      max(counted.model_count) AS model_count,
      string_agg(DISTINCT counted.source, ', ' ORDER BY counted.source) AS step_source,
      min(counted.warmup_count) AS warmup_count
    FROM {{ ref('commands.diff.units') }} AS unit
    LEFT JOIN (
      SELECT
        side, device_key,
        count(*) FILTER (is_counted) AS step_count,
        count(DISTINCT model_id) FILTER (is_counted) AS model_count,
        min(source) AS source,
        min(warmup_count) AS warmup_count
      FROM {{ ref('commands.diff.ordered_steps') }}
      GROUP BY side, device_key
    ) AS counted USING (side, device_key)
    GROUP BY side
  ),

  outside AS (
    SELECT side, sum(op_ns) FILTER (round_key IS NULL) / nullif(sum(op_ns), 0) AS outside_ratio
    FROM {{ ref('commands.diff.round_totals') }}
    GROUP BY side
  ),

  damage AS (
    SELECT side, string_agg(DISTINCT code, ', ' ORDER BY code) AS damage
    FROM {{ ref('v1.capture.load_issues') }}
    WHERE severity = 'data_loss'
    GROUP BY side
  ),

  launches AS (
    SELECT side, count(*) AS launch_count, count(*) FILTER (is_simulated) AS simulated_count
    FROM {{ ref('core.launches') }}
    GROUP BY side
  )

SELECT
  side, capture_ids, chip, level, ranks, step_source, damage,
  device_kind, has_kernels, ranks_without_kernels, has_collectives, has_unnamed,
  {% for name in (
    'worker_count', 'step_count', 'model_count', 'warmup_count', 'launch_count', 'outside_ratio',
    'lost_ratio', 'simulated_count'
  ) %}
  coalesce({{ name }}, 0) AS {{ name }},
  {% endfor %}
  coalesce(has_steps, false) AS has_steps,
  coalesce(has_only_warmup, false) AS has_only_warmup
FROM captures
LEFT JOIN {{ ref('commands.diff.contents') }} AS contents USING (side)
LEFT JOIN workers USING (side)
LEFT JOIN outside USING (side)
LEFT JOIN damage USING (side)
LEFT JOIN launches USING (side)
LEFT JOIN {{ ref('commands.diff.losses') }} AS losses USING (side)
ORDER BY side
