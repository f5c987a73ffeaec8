{# Numbers that the vendor's formats give a meaning. #}

{% set NONE = 4294967295 %}

{% set ACL_LEVEL = 20000 %}
{% set MODEL_LEVEL = 15000 %}
{% set NODE_LEVEL = 10000 %}
{% set COMMUNICATION_LEVEL = 5500 %}
{% set RUNTIME_LEVEL = 5000 %}

{% set TASK_START, TASK_END, SUBTASK_START, SUBTASK_END = 0, 1, 34, 35 %}
{% set TASK_COUNTERS, BLOCK_COUNTERS = 40, 41 %}

{% set DESTROYED_STREAM_FLIP = 65535 %}
