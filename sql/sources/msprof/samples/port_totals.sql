-- What a device's network port has counted in each interval.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=netdev_stats).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set TOTALS = [
  'send_pause_frames', 'receive_pause_frames', 'send_bytes', 'receive_bytes', 'send_bad_bytes',
  'receive_bad_bytes', 'send_roce_packets', 'receive_roce_packets', 'send_roce_errors',
  'receive_roce_errors', 'send_congestion_notices', 'receive_congestion_notices', 'roce_retries',
  'nic_send_bytes', 'nic_receive_bytes',
] %}
{% set values = {} %}
{% for total in TOTALS %}
{% set _ = values.update({total: total}) %}
{% endfor %}
{% for way in ('send', 'receive', 'nic_send', 'nic_receive') %}
{% set _ = values.update({way: way ~ '_bytes / interval_ns'}) %}
{% endfor %}
WITH
  records AS (
    {{ sampling.lines(['netdev_stats'], 'totals', TOTALS) }} AND at_ns IS NOT NULL
  ),

  intervals AS (
    SELECT
      capture_id, device_id, first_ns, at_ns,
      {% for total in TOTALS %}
      {{ sampling.growth('records.' ~ total) }} AS {{ total }},
      {% endfor %}
      {{ sampling.interval() }}
    FROM records
  )

{{ sampling.samples('intervals', values, prefix="'port_'") }}
