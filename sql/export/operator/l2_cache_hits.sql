-- Each block's hits and misses in the L2 cache, as in L2Cache.csv.
-- Grain: one row per launch in CSV, else per block.
-- Key: none.
{% import 'macros/launch_reports.sql' as reports %}
{{ reports.group_report('L2Cache', rows('export.launch_families')) }}
