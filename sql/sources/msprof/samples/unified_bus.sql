-- Traffic on the ports of the 950's unified bus.
-- Into: core.samples.
-- Needs: raw.ub.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.ub'), 'elapsed_us') }}
  ),

  intervals AS (
    SELECT *, {{ sampling.interval('port_id') }} FROM records
  )

{{ sampling.samples('intervals', {
  'ub_receive': 'received_mib_per_s::DOUBLE * ' ~ sampling.GB_PER_MIB,
  'ub_send': 'sent_mib_per_s::DOUBLE * ' ~ sampling.GB_PER_MIB,
}, "printf('Port%03d', port_id)") }}
