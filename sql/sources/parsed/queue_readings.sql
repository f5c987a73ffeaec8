-- The readings of the AI CPU's queues.
-- Into: core.queue_readings.
-- Needs: sources.parsed.tables.queue_readings.
FROM {{ ref('sources.parsed.tables.queue_readings') }}
