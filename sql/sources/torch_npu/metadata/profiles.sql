-- The settings and the clock of torch_npu's profiler. Its records are stamped by the same counter
-- as CANN's, whose clock is used if there is one: the profiler's own can be many seconds off.
-- Grain: one row per PyTorch capture.
-- Key: capture_id.
-- Storage: stored.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% import 'sources/torch_npu/macros/documents.sql' as documents %}
{% set number = documents.number %}
{% macro reading(path, most) -%}
CASE WHEN {{ number('info', path) }} BETWEEN 0 AND {{ most }} THEN {{ number('info', path) }} END
{%- endmacro %}
{% set UPTIME, EPOCH = 10 ** 18, 4 * 10 ** 18 %}
WITH
  stated AS (
    SELECT
      *,
      {{ number('info', 'start_info.syscnt_enable', 'BOOLEAN') }} AS counts_ticks,
      {{ number('info', 'start_info.freq', 'DECIMAL(10, 6)') }} AS mhz,
      {{ reading('start_info.start_cnt', UPTIME) }} AS start_tick,
      {{ reading('start_info.start_monotonic', UPTIME) }} AS start_monotonic_ns,
      {{ reading('end_info.MonotonicTimeEnd', UPTIME) }} AS end_monotonic_ns,
      {{ reading('end_info.collectionTimeEnd', EPOCH) }} AS end_ns
    FROM {{ ref('raw.torch_metadata') }}
  ),

  cann AS (
    SELECT DISTINCT ON (capture_id) *, start_ns - start_monotonic_ns AS boot_ns
    FROM {{ ref('sources.msprof.metadata.folders') }}
    ORDER BY capture_id, host_anchor_tick IS NULL, device_id NULLS FIRST
  ),

  first_records AS (
    SELECT capture_id, arg_min(process_id, file_id) AS process_id, arg_min(tick, file_id) AS tick
    FROM (
      {% for table, tick in (
        ('torch_ranges', 'start_tick'), ('torch_marks', 'tick'), ('torch_memory', 'tick'),
        ('tracer_events', 'tick'), ('tracer_named_events', 'tick'), ('gc_records', 'start_tick'),
      ) %}
      {{ 'UNION ALL\n      ' if not loop.first -}}
      SELECT capture_id, file_id, process_id, {{ tick }} AS tick
      FROM {{ ref('raw.' ~ table) }}
      WHERE stream_offset = 0
      {% endfor %}
    )
    GROUP BY ALL
  ),

  anchors AS (
    SELECT
      capture_id,
      CASE
        WHEN cann.has_host_counter AND coalesce(counts_ticks, true) THEN 'cann_counter'
        WHEN counts_ticks AND mhz BETWEEN 1 AND 9000 AND start_tick + own.start_monotonic_ns >= 0
          THEN 'own_counter'
        ELSE 'monotonic'
      END AS source,
      coalesce(cann.boot_ns, own.end_ns - end_monotonic_ns) AS wall_offset_ns,
      CASE source
        WHEN 'cann_counter' THEN cann.host_hz
        WHEN 'own_counter' THEN (mhz * 1000000)::BIGINT
        ELSE 1000000000
      END AS hz,
      CASE source
        WHEN 'cann_counter' THEN cann.host_anchor_tick
        WHEN 'own_counter' THEN start_tick
        ELSE coalesce(
          cann.start_monotonic_ns,
          own.start_monotonic_ns,
          least(greatest(first_record.tick, 0), {{ UPTIME }})
        )
      END AS at_tick,
      coalesce(wall_offset_ns, 0) + CASE source
        WHEN 'cann_counter' THEN cann.anchor_monotonic_ns
        WHEN 'own_counter' THEN own.start_monotonic_ns
        ELSE at_tick
      END AS at_ns,
      coalesce(
        CASE WHEN process_id BETWEEN 1 AND {{ 2 ** 31 - 1 }} THEN process_id END, cann.pid, 0
      )::INTEGER AS pid,
      cann.profiling_level
    FROM stated AS own
    LEFT JOIN cann USING (capture_id)
    LEFT JOIN first_records AS first_record USING (capture_id)
  ),

  whole_jobs AS (
    {{ documents.whole_jobs() }}
  )

SELECT
  capture_id,
  inner_folder,
  anchor.pid,
  {{ documents.described('job') }},
  -- `Level0`, `Level1`, `Level2` or `Level_none`, which decides what the vendor's reports have.
  coalesce(
    {{ documents.LEVEL }},
    CASE WHEN info IS NULL THEN 'Level' || anchor.profiling_level END,
    'Level0'
  ) AS level,
  -- When the profiler stopped.
  stated.end_ns,
  -- Whether anything ties its stamps to the wall clock.
  anchor.wall_offset_ns IS NOT NULL AS has_clock,
  {{ ticks.columns('anchor.hz', 'anchor.at_tick', 'anchor.at_ns') }}
FROM stated
JOIN anchors AS anchor USING (capture_id)
LEFT JOIN whole_jobs AS job USING (capture_id)
