-- The calls of the program into the operating system and its thread library (OS Runtime API). They
-- are collected with `--host-sys=osrt`.
-- Grain: one row per call.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('system_call') }},
  -- The name of the function, such as `futex`, `ioctl` or `pthread_create`.
  system_call.name,
  -- The thread that made the call.
  system_call.thread_id,
  {{ columns.times('system_call.start_ns', 'system_call.duration_ns', 'host.start_ns') }}
FROM {{ ref('core.system_calls') }} AS system_call
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
