-- Traffic between the dies, by channel.
-- Into: core.samples.
-- Needs: raw.sio or raw.wide_sio.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set values = {} %}
{% for row in table('series') if row.series.startswith('sio_') %}
{% set _ = values.update({row.series: row.series.removeprefix('sio_') ~ ' / interval_ns'}) %}
{% endfor %}
WITH
  records AS (
    SELECT *, 'die ' || die_id AS die FROM ({{ sampling.timed(ref('raw.sio'), 'tick') }})
    UNION ALL BY NAME
    SELECT *, ['D-DIE0', 'D-DIE1', 'U-DIE0', 'U-DIE1'][(head >> 10) + 1] AS die
    FROM ({{ sampling.timed(ref('raw.wide_sio'), 'tick') }})
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('die') }} FROM records WHERE die IS NOT NULL
  )

{{ sampling.samples('intervals', values, 'die') }}
