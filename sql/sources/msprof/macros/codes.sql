{# Numbers that the vendor's formats give a meaning. #}

{% set NONE = 4294967295 %}

{% set ACL_LEVEL = 20000 %}
{% set MODEL_LEVEL = 15000 %}
{% set NODE_LEVEL = 10000 %}
{% set COMMUNICATION_LEVEL = 5500 %}
{% set RUNTIME_LEVEL = 5000 %}

{# Functions of device records. An end is its start plus one. #}
{% set TASK_START, SUBTASK_START = 0, 34 %}
{% set EDGES = (TASK_START, TASK_START + 1, SUBTASK_START, SUBTASK_START + 1) %}
{% set TASK_COUNTERS, BLOCK_COUNTERS, WIDE_TASK_COUNTERS = 40, 41, 42 %}

{% set COMMUNICATION_OP = 9 %}
{# The type of a task that only the scheduler's own track has, and that is no AI CPU kernel. #}
{% set OTHER_TASK = 255 %}
{% set UNKNOWN_STREAM = 65535 %}
{% set DESTROYED_STREAM_FLIP = 65535 %}
