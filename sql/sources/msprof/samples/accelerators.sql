-- Coarse levels of the accelerators' memory traffic.
-- Into: core.samples.
-- Needs: raw.acc_pmu.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.acc_pmu'), 'tick') }}
  )

{{ sampling.samples('records', {
  'read_level': 'read_level',
  'write_level': 'write_level',
  'outstanding_read_level': 'outstanding_read_level',
  'outstanding_write_level': 'outstanding_write_level',
}, 'accelerator_id', "'accelerator_'", are_rates=false) }}
