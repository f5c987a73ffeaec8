{# The vendor's SQLite files. #}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}

{# A table's rows, with each of `texts` looked up: `name_text` gives `name`. #}
{% macro rows(table, texts=[], is_framework=false) -%}
(
  SELECT
    record.*,
    {% for name in texts %}
    text_{{ loop.index }}.text AS {{ name }},
    {% endfor %}
  FROM {{ parsed.rows('sqlite_' ~ table, is_framework) }} AS record
  {% for name in texts %}
  LEFT JOIN {{ ref('sources.parsed.sqlite.strings') }} AS text_{{ loop.index }}
    ON record.capture_id = text_{{ loop.index }}.capture_id
    AND record.{{ name }}_text = text_{{ loop.index }}.id
  {% endfor %}
)
{%- endmacro %}

{# The name of a code, by the file's own table, since the codes differ between versions. #}
{% macro named(enum, row, code) -%}
(
    SELECT {{ parsed.known('min(entry.name)') }} FROM {{ ref('raw.sqlite_enum_' ~ enum) }} AS entry
    WHERE entry.capture_id = {{ row }}.capture_id AND entry.id = {{ row }}.{{ code }}
  )
{%- endmacro %}

{# A `globalTid` has the process above the thread. #}
{% set THREAD_ID = 'global_tid & 4294967295' %}
{% set PID = 'global_tid >> 32' %}
