-- HBM traffic. A sample counts since the one before it, so the first of a series gives no rate.
-- Into: core.samples.
-- Needs: raw.hbm or raw.hbm_v2.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set ACCESS_BYTES = 32 %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.hbm'), 'elapsed_us') }}
    UNION ALL BY NAME
    {{ sampling.timed(ref('raw.hbm_v2'), 'epoch_ns') }}
  ),

  counts AS (
    SELECT
      capture_id, device_id, run, first_ns, at_ns, stack_id,
      CASE direction WHEN 0 THEN 'hbm_read' ELSE 'hbm_write' END AS way,
      arg_min(access_count, stream_offset)::DOUBLE * {{ ACCESS_BYTES }} AS size_bytes
    FROM records
    GROUP BY ALL
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('stack_id, way') }} FROM counts
  )

{{ sampling.samples('intervals', {'': 'size_bytes / interval_ns'}, "'HBM ' || stack_id", 'way') }}
