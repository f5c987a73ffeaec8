-- What each block moved to and from global memory, as in Memory.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('Memory', rows('export.launch_families')) }}
