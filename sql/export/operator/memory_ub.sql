-- The bandwidths of the unified buffer, as in MemoryUB.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('MemoryUB', rows('export.launch_families')) }}
