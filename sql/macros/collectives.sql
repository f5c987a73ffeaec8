{# A collective's kind, from its name: the first row of data/collective_kinds.csv that fits. #}
{% macro kind(name) -%}
CASE
    {% for row in table('collective_kinds') %}
    WHEN regexp_matches({{ name }}, {{ row.pattern | literal }}, 'i') THEN '{{ row.kind }}'
    {% endfor %}
  END
{%- endmacro %}

{# The vector-core collectives of HCCL and of LCCL. In a graph only their names may be left. #}
{% macro is_kernel_of_one(name) -%}
{% set pattern = '^aiv_(all_?(reduce|gather|to_?all)|reduce_scatter)'
  ~ '|^Lcal(All(Reduce|Gather)|All2All|ReduceScatter|Broadcast)' %}
regexp_matches({{ name }}, '{{ pattern }}')
            AND {{ name }} NOT ILIKE '%matmul%'
{%- endmacro %}
