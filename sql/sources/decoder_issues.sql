-- What the decoder of any source met.
-- Into: core.issues.
-- Needs: raw.issues.
FROM {{ ref('raw.issues') }}
