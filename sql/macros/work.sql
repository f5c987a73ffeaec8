{% from 'macros/thresholds.sql' import threshold %}

{# Whether the counts of bytes written, bytes read and operations show other work. `factors` are
   their changes, the largest first, if all went one way. Each other argument is a change, or NULL:
   the smaller where just two were counted, the second largest that went one way, that of the bytes
   written by equally many calls, and that of the only count. #}
{% macro counts_differ(factors, of_both, second, of_written, of_sole) -%}
(
      {{ factors }}[3] >= {{ threshold('work', 'all_factor') }}
      -- Only another size of input changes them all alike.
      OR {{ factors }}[3] >= {{ threshold('work', 'notable_factor') }}
      AND {{ factors }}[1] <= {{ threshold('work', 'alike_factor') }} * {{ factors }}[3]
      OR {{ of_both }} >= {{ threshold('work', 'both_factor') }}
      OR {{ second }} >= {{ threshold('work', 'two_factor') }}
      OR {{ of_written }} >= {{ threshold('work', 'one_factor') }}
      OR {{ of_sole }} >= {{ threshold('work', 'sole_factor') }}
    )
{%- endmacro %}
