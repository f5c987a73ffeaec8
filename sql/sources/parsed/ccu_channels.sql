-- The delays on the collective units' channels.
-- Into: core.ccu_channels.
-- Needs: sources.parsed.tables.ccu_channels.
FROM {{ ref('sources.parsed.tables.ccu_channels') }}
