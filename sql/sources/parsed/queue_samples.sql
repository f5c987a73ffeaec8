-- The sizes of the AI CPU's queues.
-- Into: core.samples.
-- Needs: sources.parsed.tables.queue_readings.
{% import 'macros/queues.sql' as queues %}
{{ queues.size_samples(ref('sources.parsed.tables.queue_readings')) }}
