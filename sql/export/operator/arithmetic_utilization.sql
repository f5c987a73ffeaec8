-- What the cube and vector units computed, as in ArithmeticUtilization.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('ArithmeticUtilization', rows('export.launch_families')) }}
