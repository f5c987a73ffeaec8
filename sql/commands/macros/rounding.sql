{# How far the vendor's parsed files can be from the raw data, in a duration and in a start. #}
{% set DURATION_NS, START_NS = 4, 1000 %}

{# The reports of `msprof op` can be off by a share of a launch's duration too. #}
{% set LAUNCH_RATIO = 0.0001 %}
