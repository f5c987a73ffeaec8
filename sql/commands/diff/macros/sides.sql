{# What differs between the sides of a comparison. Import it with the context. #}
{% import 'commands/macros/choice.sql' as chosen %}
{% import 'macros/markers.sql' as markers %}

{# The condition of the caller, which is given each side's `Choice`. #}
{% macro each() -%}
CASE side
      {% for side, choice in choices.items() %}
      WHEN '{{ side }}' THEN {{ caller(choice) | trim }}
      {% endfor %}
    END
{%- endmacro %}

{# Of a row with a `start_ns`, beside one of commands.diff.units. #}
{% macro in_window() -%}
{% call(choice) each() %}
start_ns >= {{ chosen.from_ns(choice, 'origin_ns') }}
        AND start_ns < {{ chosen.until_ns(choice, 'origin_ns') }}
{% endcall %}
{%- endmacro %}

{# Whether any of the patterns names a row of commands.diff.work. #}
{% macro is_named(patterns) -%}
({% for pattern in patterns %}
  {{ 'OR ' if not loop.first }}{{ markers.matches('op_type', pattern | literal) }}
  OR {{ markers.matches('name', pattern | literal) }}
{% else %}false{% endfor %}) IS TRUE
{%- endmacro %}
