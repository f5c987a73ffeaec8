{# Pauses that no job has between the captures of its processes. #}

{# Without ranks: starting a program and its NPU anew takes longer. #}
{% set UNRANKED_NS = 10 * 10 ** 9 %}

{% set SAME_HOST_NS = 600 * 10 ** 9 %}

{# More than a wrong time zone puts between two hosts. #}
{% set ANY_HOST_NS = 15 * 3600 * 10 ** 9 %}
