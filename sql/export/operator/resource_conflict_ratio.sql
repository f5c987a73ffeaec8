-- How long each pipe waited, as in ResourceConflictRatio.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('ResourceConflictRatio', rows('export.launch_families')) }}
