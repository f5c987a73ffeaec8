-- The profiled program's disk traffic. iotop begins anew for each file, and prints only whole
-- seconds. Its rounds are as long as it was asked to make them, unless those seconds rule that out.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=host_disk).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set DAY_S, SLACK_S = 86400, 2 %}
WITH
  records AS (
    {{ sampling.lines(
      ['host_disk'], 'disk',
      ['time_of_day', 'read_rate', 'read_unit', 'write_rate', 'write_unit', 'wait_percent'],
      ['time_of_day', 'read_unit', 'write_unit']
    ) }}
  ),

  starts AS (
    SELECT capture_id, file_id, max(boot_ns + TRY_CAST(began AS BIGINT)::HUGEINT) AS began_ns
    FROM ({{ sampling.lines(['host_disk'], 'start', ['began'], ['began']) }})
    GROUP BY ALL
  ),

  rounds AS (
    SELECT
      * EXCLUDE (at_ns),
      row_number() OVER in_order AS round_number,
      count(*) OVER in_file AS round_count,
      epoch(TRY_CAST(time_of_day AS TIME)) AS at_s,
      (arg_max(at_s, line_number) OVER in_file - arg_min(at_s, line_number) OVER in_file
        + {{ DAY_S }}) % {{ DAY_S }} AS span_s
    FROM records
    WINDOW
      in_file AS (PARTITION BY capture_id, file_id),
      in_order AS (in_file ORDER BY line_number)
  ),

  intervals AS (
    SELECT
      *,
      TRY_CAST(1e9 * CASE
        WHEN abs(span_s - round_count / disk_hz) <= {{ SLACK_S }} THEN 1 / disk_hz
        ELSE nullif(span_s, 0) / round_count
      END AS BIGINT) AS interval_ns,
      TRY_CAST(began_ns + round_number::HUGEINT * interval_ns AS BIGINT) AS at_ns
    FROM rounds
    JOIN starts USING (capture_id, file_id)
    JOIN {{ ref('sources.msprof.samples.host.hardware') }} AS hardware USING (capture_id)
    WHERE began_ns - first_ns < {{ sampling.MOST_NS }}
  )

{{ sampling.samples('intervals', {
  'disk_read': "read_rate * 1024 ** (strpos('BKMG', read_unit) - 1) / 1e9",
  'disk_write': "write_rate * 1024 ** (strpos('BKMG', write_unit) - 1) / 1e9",
  'disk_wait': 'wait_percent / 100',
}) }}
