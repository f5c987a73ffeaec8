-- What a simulator cannot show.
-- Into: core.capabilities.
-- Needs: raw.simulator_launches.
SELECT DISTINCT capture_id, 'simulated' AS capability FROM {{ ref('raw.simulator_launches') }}
