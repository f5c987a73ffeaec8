-- Requests to the last-level cache. The events show whether reads or writes were counted.
-- Into: core.samples.
-- Needs: raw.llc or raw.llc_v2.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{# The vendor's measure of a request, which is 64 times a cache line. #}
{% set REQUEST_BYTES = 4096 %}
{% set REQUESTS, READ_HIT = (0, 1), 2 %}
{% set HITS, LOOKUPS = (2, 3, 19, 20, 34, 35, 54, 55), (32, 33, 52, 53) %}
{% set EVENT_COUNT = 8 %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.llc'), 'elapsed_us') }}
    UNION ALL BY NAME
    {{ sampling.timed(ref('raw.llc_v2'), 'epoch_ns') }}
  ),

  counts AS (
    SELECT
      capture_id, device_id, run, first_ns, at_ns, cache_id,
      CASE WHEN bool_or(event = {{ READ_HIT }}) THEN 'llc_read' ELSE 'llc_write' END AS way,
      count(*) = {{ EVENT_COUNT }} AS is_whole,
      sum(event_count) FILTER (event IN {{ REQUESTS }}) AS request_count,
      sum(event_count) FILTER (event IN {{ HITS }}) AS hit_count,
      sum(event_count) FILTER (event IN {{ LOOKUPS }}) AS lookup_count
    FROM records
    GROUP BY capture_id, device_id, run, first_ns, at_ns, cache_id
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('cache_id') }} FROM counts QUALIFY is_whole
  )

{{ sampling.samples('intervals', {
  '': 'request_count * %d / interval_ns' % REQUEST_BYTES,
  '_hit_rate': 'hit_count / nullif(lookup_count, 0)',
}, "'LLC ' || cache_id", 'way') }}
