-- The delays on the collective units' channels.
-- Into: core.ccu_channels.
-- Needs: sources.msprof.ccu.readings.
SELECT * EXCLUDE (mean_cycles) FROM {{ ref('sources.msprof.ccu.readings') }}
