-- The calls into CUDA or HIP, with what their names mean. A copy that is not `Async` waits too.
-- Into: core.call_kinds.
{% import 'macros/rows.sql' as rows %}
{% import 'macros/trace.sql' as trace %}
WITH
  names AS (
    {{ rows.interned(ref('sources.kineto.call_events'), ['name'], 'call_kind_id', 'row_index') }}
  )

SELECT
  capture_id,
  call_kind_id,
  name,
  CASE WHEN regexp_matches(name, '^cu[A-Z]') THEN 'driver' ELSE 'runtime' END AS level,
  CASE
    WHEN regexp_matches(name, '^(cuda|cu|hip)\w+Synchronize')
      OR regexp_full_match(name, '(cuda|cu|hip)Memcpy([23]D|DtoH|HtoD|WithStream)?(_v2)?')
      THEN 'synchronize'
    WHEN ends_with(name, 'StreamWaitEvent') THEN 'stream_wait'
  END AS role,
  '"level":' || {{ trace.string('level') }} AS trace_args
FROM names
