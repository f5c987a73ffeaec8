{# The options of `export` that shape a trace. #}
{% import 'macros/clock.sql' as clock %}

{% macro ts(ns, origin_ns) -%}
{% if options.absolute_time %}
'"', {{ clock.epoch_micros(ns) }}, '"'
{%- else %}
({{ ns }} - {{ origin_ns }})::DECIMAL(18, 0) * 0.001
{%- endif %}
{%- endmacro %}

{# Whether the cut leaves a lane, or without `tid` any lane of a process. #}
{% macro keeps_lane(row, pid, tid=none) -%}
{% if options.cut.devices or options.cut.lanes %}
EXISTS (
    FROM {{ ref('export.trace.kept_lanes') }} AS kept
    WHERE kept.capture_id = {{ row }}.capture_id AND kept.pid = {{ row }}.{{ pid }}
      {%- if tid %} AND kept.tid = {{ row }}.{{ tid }}{% endif %}

  )
{%- else %}true{% endif %}
{%- endmacro %}

{% macro keeps_time(row, start_ns, end_ns) -%}
{% if options.cut.window or options.cut.steps %}
EXISTS (
    FROM {{ ref('export.trace.kept_times') }} AS kept
    WHERE kept.capture_id = {{ row }}.capture_id
      AND {{ start_ns }} <= kept.to_ns AND {{ end_ns }} >= kept.from_ns
  )
{%- else %}true{% endif %}
{%- endmacro %}
