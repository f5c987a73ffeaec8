{# What the rows of derived.framework.thread_sweep are, in their order at one instant. #}
{% set MODULE, RANGE, TASK, ALLOCATION = range(4) %}
