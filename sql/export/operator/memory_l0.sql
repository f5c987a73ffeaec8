-- The bandwidths of the cube unit's buffers, as in MemoryL0.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('MemoryL0', rows('export.launch_families')) }}
