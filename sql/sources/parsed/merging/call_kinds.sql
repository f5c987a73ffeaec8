-- The texts that calls share.
-- Grain: one row per kind of call.
-- Key: capture_id, call_kind_id.
-- Storage: temporary.
-- Needs: sources.parsed.merging.calls.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
{{ rows.interned(
  ref('sources.parsed.merging.calls'), facts.CALL, 'call_kind_id', 'row_index'
) }}
