-- The distinct things that the host submitted. A million launches share a few hundred.
-- Grain: one row per distinct set of facts.
-- Key: capture_id, submission_kind_id.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{{ rows.interned(
  ref('sources.msprof.host.submissions'), facts.SUBMISSION, 'submission_kind_id', 'track_index'
) }}
