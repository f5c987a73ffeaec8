-- Traffic on the ports of the NIC and of RoCE. The driver gives rates, and totals since it started.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=nic) or sources.msprof.samples.lines(stream=roce).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set cells, values = ['mbit_per_s'], {'_speed': 'nullif(mbit_per_s, 0) / 8000'} %}
{% for way in ('_receive', '_send') %}
{% for cell in ('packet_rate', 'byte_rate', 'packets', 'bytes', 'errors', 'drops') %}
{% set _ = cells.append(way ~ '_' ~ cell) %}
{% set _ = values.update({cells[-1]: cells[-1]}) if cell != 'byte_rate' %}
{% endfor %}
{% set _ = values.update({
  way: way ~ '_byte_rate / 1e9',
  way ~ '_utilization': way ~ '_byte_rate * 8 / 1e6 / mbit_per_s',
  way ~ '_error_ratio': '%s_errors / greatest(%s_packets, 1)' % (way, way),
  way ~ '_drop_ratio': '%s_drops / greatest(%s_packets, 1)' % (way, way),
}) %}
{% endfor %}
WITH
  records AS (
    {{ sampling.lines(['nic', 'roce'], 'port', cells + ['number']) }}
  ),

  ports AS (
    SELECT *, 'Port ' || coalesce(TRY_CAST(number AS INTEGER), 0) AS port FROM records
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('stream, port') }} FROM ports
  )

{{ sampling.samples('intervals', values, 'port', 'stream') }}
