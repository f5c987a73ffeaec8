-- Python's garbage collections.
-- Into: core.garbage_collections.
-- Needs: sources.parsed.merging.spans.
SELECT capture_id, row_index AS collection_index, start_ns, end_ns
FROM {{ ref('sources.parsed.merging.spans') }}
WHERE category = 'GC'
