-- The sizes that the host's use is a share of.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=host_*).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  sizes AS (
    SELECT capture_id, device_id, first_ns, first_ns AS at_ns, hardware.* EXCLUDE (capture_id)
    FROM (
      SELECT DISTINCT capture_id, device_id, first_ns
      FROM {{ ref('sources.msprof.samples.lines') }}
      WHERE starts_with(stream, 'host_') AND device_id IS NULL
    ) AS sampled
    JOIN {{ ref('sources.msprof.samples.host.hardware') }} AS hardware USING (capture_id)
  )

{{ sampling.samples('sizes', {
  'host_cpu_count': 'cpu_count',
  'host_memory': 'memory_bytes',
  'host_network_speed': 'network_gb_per_s',
}, are_rates=false) }}
