-- The memory that the profiled program has resident. It is counted in pages, whose size shows if
-- the threads' samples give the program's size in bytes too.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=host_mem).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set USUAL_PAGE_BYTES, LARGE_PAGE_BYTES = 4096, 65536 %}
WITH
  records AS MATERIALIZED (
    {{ sampling.lines(['host_mem'], 'pages', ['virtual_pages', 'resident_pages']) }}
  ),

  threads AS (
    {{ sampling.lines(['host_cpu'], 'thread', ['thread', 'in_user', 'in_system', 'size_bytes']) }}
  ),

  page_sizes AS (
    SELECT capture_id, 2 ** round(log2(size_bytes / size_pages)) AS page_bytes
    FROM (SELECT capture_id, max(size_bytes) AS size_bytes FROM threads GROUP BY ALL) AS in_bytes
    JOIN (SELECT capture_id, max(virtual_pages) AS size_pages FROM records GROUP BY ALL) AS in_pages
      USING (capture_id)
    WHERE size_bytes / size_pages BETWEEN {{ USUAL_PAGE_BYTES }} AND {{ LARGE_PAGE_BYTES * 1.2 }}
  ),

  sizes AS (
    SELECT *, resident_pages * coalesce(page_bytes, {{ USUAL_PAGE_BYTES }}) AS resident_bytes
    FROM records
    JOIN {{ ref('sources.msprof.samples.host.hardware') }} AS hardware USING (capture_id)
    LEFT JOIN page_sizes USING (capture_id)
  )

{{ sampling.samples('sizes', {
  'program_memory': 'resident_bytes', 'program_memory_share': 'resident_bytes / memory_bytes',
}, are_rates=false) }}
