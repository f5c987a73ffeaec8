-- Traffic on the PCIe link. A sample whose least is above its most has measured nothing.
-- Into: core.samples.
-- Needs: raw.pcie.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set NO_LEAST = 2 ** 20 - 1 %}
{% set values = {} %}
{% for row in table('series') if row.series.startswith('pcie_') and row.shape == 'rate' %}
{% set field = row.series.removeprefix('pcie_') %}
{% set value = 'nullif(%s, %d)' % (field, NO_LEAST) if field.endswith('_min') else field %}
{% set _ = values.update({row.series: value ~ (' / 1000' if row.unit == 'GB/s' else '')}) %}
{% endfor %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.pcie'), 'monotonic_ns') }}
  ),

  intervals AS (
    SELECT *, {{ sampling.interval() }} FROM records QUALIFY send_posted_max >= send_posted_min
  )

{{ sampling.samples('intervals', values) }}
