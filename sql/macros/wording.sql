{# Numbers as the evidence of a finding gives them. #}

{% macro time(ns) -%}
CASE
    WHEN {{ ns }} >= 1e9 THEN printf('%.2f s', ({{ ns }}) / 1e9)
    WHEN {{ ns }} >= 1e6 THEN printf('%.2f ms', ({{ ns }}) / 1e6)
    ELSE printf('%.1f µs', ({{ ns }}) / 1e3)
  END
{%- endmacro %}

{% macro percent(ratio) -%}
printf('%.0f%%', 100::DOUBLE * ({{ ratio }}))
{%- endmacro %}

{% macro counted(count, noun, plural=none) -%}
format('{:,} ', ({{ count }})::BIGINT)
    || CASE {{ count }} WHEN 1 THEN '{{ noun }}' ELSE '{{ plural or noun ~ 's' }}' END
{%- endmacro %}

{# A sentence from a row of derived.totals.host_loads, or nothing. #}
{% macro host_load(row) -%}
coalesce(' During this time, ' || nullif(concat_ws(
    ', and ',
    coalesce(
      format(
        'the busiest launching thread ({}) used {} of one CPU', {{ row }}.busiest_thread,
        {{ percent('least(%s.thread_cpus, 1)' % row) }}
      ),
      format('the program used {:.1f} CPUs', {{ row }}.program_cpus)
    ),
    format('the host''s CPUs were {} busy', {{ percent(row ~ '.busy_ratio') }})
  ), '') || '.', '')
{%- endmacro %}
