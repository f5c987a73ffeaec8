-- Python's garbage collections that lasted at least the profiler's `gc_detect_threshold`. All
-- Python threads wait for one.
-- Grain: one row per collection.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('pause') }},
  {{ columns.times('pause.start_ns', 'pause.end_ns - pause.start_ns', 'host.start_ns') }}
FROM {{ ref('core.garbage_collections') }} AS pause
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
