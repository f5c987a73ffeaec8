-- Coarse levels of the bandwidth inside the chip.
-- Into: core.samples.
-- Needs: raw.soc_levels.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.timed(ref('raw.soc_levels'), 'tick') }}
  )

{{ sampling.samples('records', {
  'soc_l2_buffer_level': 'levels & 7', 'soc_memory_level': '(levels >> 3) & 255',
}, are_rates=false) }}
