-- The frequency of the two dies that have cores.
-- Into: core.samples.
-- Needs: raw.die_power.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.die_power'), 'tick') }} AND head >> 10 <= 1
  )

{{ sampling.samples(
  'records', {'die_frequency': 'mhz'}, "'Die ' || (head >> 10)", are_rates=false
) }}
