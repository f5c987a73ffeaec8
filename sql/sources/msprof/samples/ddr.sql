-- DDR traffic of all controllers. The first sample counts since the device's anchor.
-- Into: core.samples.
-- Needs: raw.ddr.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set ALL_MASTERS = 2 ** 32 - 1 %}
WITH
  records AS (
    {{ sampling.timed(sampling.unwrapped(ref('raw.ddr')), 'elapsed_us') }}
  ),

  counts AS (
    SELECT
      capture_id, device_id, run, first_ns, anchor_ns, at_ns,
      count(*) AS record_count,
      sum(access_count) FILTER (direction = 0) AS read_count,
      sum(access_count) FILTER (direction <> 0) AS write_count
    FROM records
    WHERE master_id = {{ ALL_MASTERS }}
    GROUP BY ALL
  ),

  -- A sample that was cut has only some of the controllers.
  intervals AS (
    SELECT
      counts.*, ddr_access_bytes,
      coalesce(
        {{ sampling.growth('at_ns') }},
        CASE WHEN loss.path IS NULL OR loss.path NOT LIKE '%/ddr.data%'
          THEN nullif(at_ns - counts.anchor_ns, 0)
        END
      ) AS interval_ns
    FROM counts
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    LEFT JOIN (SELECT *, position AS run FROM {{ ref('sources.msprof.samples.losses') }}) AS loss
      USING (capture_id, run)
    QUALIFY record_count = max(record_count) OVER (PARTITION BY capture_id, device_id)
  )

{{ sampling.samples('intervals', {
  'ddr_read': 'read_count * ddr_access_bytes / interval_ns',
  'ddr_write': 'write_count * ddr_access_bytes / interval_ns',
}) }}
