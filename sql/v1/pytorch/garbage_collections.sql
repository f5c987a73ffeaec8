-- The Python garbage collections that lasted at least as long as the profiler's
-- `gc_detect_threshold`. All Python threads wait during a garbage collection.
-- Grain: one row per garbage collection.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('pause') }},
  {{ columns.times('pause.start_ns', 'pause.end_ns - pause.start_ns', 'host.start_ns') }}
FROM {{ ref('core.garbage_collections') }} AS pause
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
