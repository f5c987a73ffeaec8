-- The profiler's documents, where there is no raw data that has them.
-- Into: core.settings.
-- Storage: view.
-- Needs: raw.parsed_documents.
FROM {{ ref('sources.parsed.merging.documents') }}
