-- The readings of the AI CPU's queues.
-- Into: core.queue_readings.
-- Needs: sources.msprof.aicpu.queue_readings.
FROM {{ ref('sources.msprof.aicpu.queue_readings') }}
