-- Coarse levels of the traffic that leaves the chip.
-- Into: core.samples.
-- Needs: raw.chip_transfer or raw.wide_chip_transfer.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set PA_LINK, PCIE, NONE = 63, 34, 2 ** 64 - 1 %}
WITH
  links AS (
    {{ sampling.timed(ref('raw.chip_transfer'), 'tick') }}
  ),

  dies AS (
    {{ sampling.timed(ref('raw.wide_chip_transfer'), 'tick') }}
      AND {{ NONE }} NOT IN (read_level, write_level)
  )

{{ sampling.samples('links', {
  'pa_link_receive_level': 'CASE head >> 10 WHEN %d THEN first_level END' % PA_LINK,
  'pa_link_send_level': 'CASE head >> 10 WHEN %d THEN second_level END' % PA_LINK,
  'pcie_write_level': 'CASE head >> 10 WHEN %d THEN first_level END' % PCIE,
  'pcie_read_level': 'CASE head >> 10 WHEN %d THEN second_level END' % PCIE,
}, 'link_id', are_rates=false) }}
UNION ALL
{{ sampling.samples('dies', {
  'die_pcie_read_level': 'read_level', 'die_pcie_write_level': 'write_level',
}, "'U-Die' || (head >> 10)", are_rates=false) }}
