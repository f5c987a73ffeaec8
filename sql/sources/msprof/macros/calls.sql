{# No id ties a host record to its call: only its time on its thread does. #}

{# Each record with the one among its thread's disjoint `calls` that encloses it. Producers stamp
   records at the very end of a call, so that end is closed. #}
{% macro enclosed(records, calls) -%}
SELECT
      record.*, api_call.call_index, api_call.type AS call_type, api_call.item_id AS call_item_id,
      api_call.begin_tick AS call_begin_tick
    FROM {{ records }} AS record
    ASOF JOIN {{ calls }} AS api_call
      ON record.capture_id = api_call.capture_id
      AND record.thread_id = api_call.thread_id
      AND record.tick > api_call.begin_tick
    WHERE record.tick <= api_call.end_tick
{%- endmacro %}

{# The last record in each call. #}
{% macro last_enclosed(records, calls) -%}
{{ enclosed(records, calls) }}
    QUALIFY row_number() OVER (
      PARTITION BY record.capture_id, api_call.call_index
      ORDER BY record.tick DESC, record.stream_offset DESC
    ) = 1
{%- endmacro %}

{# The call around each submission. #}
{% macro around(submissions, calls) -%}
SELECT
      capture_id, track_index, call_index, call_type AS type, call_item_id AS item_id,
      call_begin_tick AS begin_tick
    FROM ({{ enclosed(submissions, calls) }})
{%- endmacro %}
