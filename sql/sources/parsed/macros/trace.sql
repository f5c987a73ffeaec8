{# The vendor's traces. #}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}

{% set IS_CALL = "CASE
        WHEN level IS NOT NULL OR mode IS NOT NULL THEN true
        WHEN category IS NULL AND task_type IS NULL AND event_type IS NULL
          THEN regexp_matches(name, '^(AscendCL|Runtime|GE|Model|Node|Hccl)@')
      END" %}

{# The events that pass `test`, with times since the Unix epoch and what is known of their process.
   What an event is follows from its arguments where it can, since a trace that was cut off may
   have lost the names of its processes. #}
{% macro events(test, is_framework=false) -%}
(
  SELECT
    event.* REPLACE (
      event.start_ns + coalesce(origin.origin_ns, 0) AS start_ns,
      coalesce(event.duration_ns, 0) AS duration_ns
    ),
    process.name AS process_name,
    process.role AS process_role,
    coalesce(process.device_id, event.folder_device_id) AS device_id
  FROM (
    FROM {{ parsed.rows('parsed_events', is_framework) }} AS stored
    WHERE {{ test }}
      AND {{ parsed.is_span('start_ns', 'coalesce(duration_ns, 0)') }}
  ) AS event
  LEFT JOIN {{ ref('sources.parsed.trace.origins') }} AS origin USING (capture_id)
  LEFT JOIN {{ ref('sources.parsed.trace.processes') }} AS process USING (capture_id, pid)
)
{%- endmacro %}
