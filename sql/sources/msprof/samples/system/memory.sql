-- The memory of the host's or of a device's operating system.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(kind=memory).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.lines(['Memory', 'host_sys_mem'], 'memory', ['name', 'amount'], ['name']) }}
  ),

  known (name, own_series, unit_size) AS (
    VALUES
      ('MemTotal', 'system_memory_total', 1024),
      ('MemFree', 'system_memory_free', 1024),
      ('MemAvailable', 'system_memory_available', 1024),
      ('Buffers', 'system_memory_buffers', 1024),
      ('Cached', 'system_memory_cached', 1024),
      ('Shmem', 'system_memory_shared', 1024),
      ('CommitLimit', 'system_memory_commit_limit', 1024),
      ('Committed_AS', 'system_memory_committed', 1024),
      ('HugePages_Total', 'huge_pages_total', 1),
      ('HugePages_Free', 'huge_pages_free', 1)
  ),

  amounts AS (
    FROM records JOIN known USING (name)
  )

{{ sampling.samples('amounts', {'': 'amount * unit_size'}, prefix='own_series', are_rates=false) }}
