-- What each counter column means. The CSV files have times in µs and a unit in the header. The
-- SQLite files have ns, bytes a second, and no unit.
-- Grain: one row per column of a capture.
-- Key: none.
-- Storage: stored.
-- Needs: raw.parsed_op_counters or raw.sqlite_task_pmu_info.
WITH
  known AS (
    SELECT DISTINCT metric, lower(header) AS header, formula, sides
    FROM {{ ref('data.counter_metrics') }}
    UNION ALL
    SELECT *, 'cube vector core'
    FROM (
      VALUES
        ('core_time', 'time(us)', 'core_time'), ('core_time', 'aicore_time(us)', 'core_time'),
        ('core_time', 'total_time(us)', 'core_time'), ('total_cycles', 'total_cycles', 'cycles'),
        ('memory_bound', 'memory_bound', 'ratio')
    ) AS of_every_group
  ),

  used AS (
    SELECT DISTINCT capture_id, name, NULL::BIGINT AS name_text
    FROM {{ ref('raw.parsed_op_counters') }}
    UNION ALL
    SELECT capture_id, text, id
    FROM {{ ref('sources.parsed.sqlite.strings') }} AS string
    SEMI JOIN {{ ref('raw.sqlite_task_pmu_info') }} AS counter
      ON string.capture_id = counter.capture_id AND string.id = counter.name_text
  ),

  split AS (
    SELECT
      *,
      regexp_replace(lower(replace(name, ' ', '_')), '^ai[cv]_|\(.*\)$', '', 'g') AS bare_name,
      CASE
        WHEN regexp_matches(name, '^aiv[_ ]', 'i') THEN 'vector'
        WHEN bool_or(regexp_matches(name, '^aic[_ ]', 'i')) OVER (PARTITION BY capture_id)
          THEN 'cube'
        ELSE 'core'
      END AS core
    FROM used
  )

SELECT DISTINCT ON (capture_id, name, name_text)
  capture_id,
  name,
  name_text,
  core,
  coalesce(metric, bare_name) AS metric,
  coalesce(formula.unit, CASE WHEN metric IS NULL THEN 'count' ELSE 'ratio' END) AS unit,
  CASE
    WHEN known.formula = 'utilization' THEN 0.01
    WHEN formula.unit = 'bytes' THEN 1024
    WHEN formula.unit = 'ns' AND name_text IS NULL THEN 1000
    WHEN formula.unit = 'GiB/s' AND name_text IS NOT NULL THEN 1 / {{ 2 ** 30 }}
    ELSE 1
  END::DOUBLE AS factor
FROM split
LEFT JOIN known
  ON split.bare_name = regexp_replace(known.header, '\(.*\)$', '') AND contains(sides, core)
LEFT JOIN {{ ref('data.metric_formulas') }} AS formula USING (formula)
WHERE metric IS NOT NULL OR regexp_full_match(bare_name, 'r[0-9a-f]+')
ORDER BY capture_id, name, name_text, known.formula
