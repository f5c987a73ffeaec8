-- The delays on the collective units' channels, as series.
-- Into: core.samples.
-- Needs: sources.parsed.tables.ccu_channels.
{% import 'macros/ccu.sql' as ccu %}
{{ ccu.delay_samples(ref('sources.parsed.tables.ccu_channels')) }}
