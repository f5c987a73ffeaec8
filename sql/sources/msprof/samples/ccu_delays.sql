-- The delays on the collective units' channels, as series.
-- Into: core.samples.
-- Needs: sources.msprof.ccu.readings.
{% import 'macros/ccu.sql' as ccu %}
{{ ccu.delay_samples(ref('sources.msprof.ccu.readings')) }}
