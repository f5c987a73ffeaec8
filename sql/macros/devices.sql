{# What stands for the device of a capture, or of a launch, that names none. #}
{% set NONE = -1 %}
