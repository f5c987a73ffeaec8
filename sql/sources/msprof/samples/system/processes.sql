-- The CPU time and the memory of each process of the host or of a device.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=N-*).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  -- A process that changes its name stays one.
  samples AS (
    SELECT
      capture_id, device_id, stream, pid, run, first_ns, at_ns,
      arg_max(max(cells[1]) FILTER (kind = 'name'), at_ns)
        OVER (PARTITION BY capture_id, device_id, pid) AS name,
      {% for kind, name in (('process', 'own_ticks'), ('cpu', 'all_ticks')) %}
      list_sum(TRY_CAST(max(cells[2:]) FILTER (kind = '{{ kind }}') AS DOUBLE[])) AS {{ name }},
      {% endfor %}
      TRY_CAST(max(cells) FILTER (kind = 'pages') AS DOUBLE[]) AS pages
    FROM {{ ref('sources.msprof.samples.lines') }}
    WHERE pid IS NOT NULL AND at_ns IS NOT NULL
    GROUP BY capture_id, device_id, stream, pid, run, first_ns, at_ns
  ),

  intervals AS (
    SELECT
      *,
      {{ sampling.growth('own_ticks', 'stream, pid') }}
        / {{ sampling.growth('all_ticks', 'stream, pid') }} AS cpu_share,
      {{ sampling.interval('stream, pid') }}
    FROM samples
  )

{{ sampling.samples('intervals', {
  'process_cpu_share': 'cpu_share',
  'process_virtual_pages': 'pages[1]',
  'process_resident_pages': 'pages[2]',
  'process_shared_pages': 'pages[3]',
}, "concat_ws(' ', pid, name)") }}
