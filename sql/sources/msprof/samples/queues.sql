-- The sizes of the AI CPU's queues.
-- Into: core.samples.
-- Needs: sources.msprof.aicpu.queue_readings.
{% import 'macros/queues.sql' as queues %}
{{ queues.size_samples(ref('sources.msprof.aicpu.queue_readings')) }}
