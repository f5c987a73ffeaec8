-- How long each pipe of a block was busy, as in PipeUtilization.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('PipeUtilization', rows('export.launch_families')) }}
