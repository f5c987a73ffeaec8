-- The communication groups that the profiler listed for its process.
-- Into: core.parallel_groups.
-- Needs: raw.parsed_documents.
{% import 'sources/torch_npu/macros/documents.sql' as documents %}
{{ documents.parallel_groups(ref('sources.parsed.merging.documents')) }}
