-- The collective units' instructions. The vendor's timeline has the details, but only of the last
-- execution of each. Its table has every execution, and every rank's signal.
-- Into: core.ccu_instructions.
-- Needs: raw.sqlite_ccu or sources.parsed.trace.task_parts or raw.parsed_ccu_missions.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set SAME = 'capture_id, device_id, task_id, instruction_id, is_wait' %}
{% macro counted_back(instructions) -%}
SELECT
      *,
      row_number() OVER (PARTITION BY {{ SAME }} ORDER BY start_ns DESC, row_index DESC)
        AS from_last
    FROM (
      SELECT part.* REPLACE ({{ parsed.device() }} AS device_id)
      FROM {{ instructions }} AS part
      JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
    )
{%- endmacro %}
WITH
  best AS (
    {{ parsed.best_of(['sqlite.ccu_instructions', 'trace.ccu_instructions']) }}
  ),

  drawn AS (
    {{ counted_back("(SELECT *, name = 'Wait' AS is_wait FROM best)") }}
  ),

  listed AS (
    {{ counted_back(ref('sources.parsed.tables.ccu_instructions')) }}
  )

SELECT
  capture_id,
  coalesce(drawn.row_index, listed.row_index) * 2 + is_wait::INTEGER AS instruction_index,
  device_id,
  is_wait,
  {{ parsed.id('task_id') }} AS task_id,
  {{ parsed.id('coalesce(drawn.stream_id, listed.stream_id)', 65534) }} AS stream_id,
  coalesce(drawn.start_ns, listed.start_ns) AS start_ns,
  coalesce(drawn.duration_ns, listed.duration_ns) AS duration_ns,
  CASE WHEN coalesce(abs(drawn.duration_ns - listed.duration_ns) <= 1, true) THEN signals_ns END
    AS signals_ns,
  CASE
    WHEN coalesce(drawn.duration_ns, listed.duration_ns) > 0
      THEN {{ parsed.small_id('coalesce(drawn.last_rank, listed.last_rank)') }}
  END AS last_rank,
  {% for column in ('instruction_id', 'die_id', 'peak_channel_id') %}
  {{ parsed.small_id(column) }} AS {{ column }},
  {% endfor %}
  {{ parsed.id('size_bytes', 2 ** 48) }} AS size_bytes,
  reduce_op, input_type, output_type, mask, peak_delay_cycles
FROM drawn
FULL JOIN listed USING ({{ SAME }}, from_last)
WHERE is_wait IS NOT NULL
