-- The stretches in which an A5's pipes were busy, and the regions or instructions that marks bound.
-- Into: core.pipe_spans.
-- Needs: raw.timeline_entries.
{% import 'macros/code.sql' as code %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set CORE = blocks.LAUNCH ~ ', core_name' %}
{% set INSTRUCTION_BITS, REGION_BIT, END_BIT, ID_BITS = 0x600, 0x400, 0x800, 0x3ff %}
WITH
  entries AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof_op.sampling.entries') }}
  ),

  states AS (
    SELECT
      {{ CORE }}, position, cycle,
      unnest({{ blocks.TIMELINE_PIPES }}) AS pipe,
      unnest([(value >> place) & 1 = 1 FOR place IN range({{ blocks.TIMELINE_PIPES | length }})])
        AS is_busy
    FROM entries
    WHERE NOT is_mark
  ),

  changes AS (
    FROM states
    QUALIFY is_busy <> lag(is_busy, 1, false) OVER (PARTITION BY {{ CORE }}, pipe ORDER BY position)
  ),

  stretches AS (
    SELECT
      {{ CORE }}, pipe, 'busy' AS role, pipe AS name, cycle AS start_cycle,
      lead(cycle) OVER (PARTITION BY {{ CORE }}, pipe ORDER BY position) - cycle AS cycles
    FROM changes
    QUALIFY is_busy AND cycles IS NOT NULL
  ),

  names AS (
    SELECT
      {{ blocks.LAUNCH }}, region_id AS value, {{ code.pipe('region.pipe') }} AS pipe,
      min(address) AS address, min(opcode) AS opcode
    FROM {{ ref('raw.timeline_regions') }} AS region
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    GROUP BY ALL
  ),

  -- The files do not say which of the two timelines was asked for.
  modes AS (
    SELECT
      {{ blocks.LAUNCH }},
      CASE
        WHEN 'PipeTimeline' IN any_value(aic_metrics) THEN false
        WHEN 'InstrTimeline' IN any_value(aic_metrics) THEN true
        WHEN launch_number IN (
          SELECT named.launch_number FROM names AS named WHERE named.capture_id = entries.capture_id
        ) THEN true
        ELSE bool_and(value & {{ INSTRUCTION_BITS }} = {{ INSTRUCTION_BITS }})
          FILTER (pipe <> 'scalar') IS TRUE
      END AS are_instructions
    FROM entries
    JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
    WHERE is_mark
    GROUP BY {{ blocks.LAUNCH }}
  ),

  marks AS (
    FROM entries JOIN modes USING ({{ blocks.LAUNCH }}) WHERE is_mark
  ),

  instructions AS (
    SELECT
      {{ CORE }}, pipe, address, 'work' AS role, coalesce(opcode, 'Instr' || value) AS name,
      cycle AS start_cycle,
      lead(cycle) OVER same_value - cycle AS cycles
    FROM marks
    LEFT JOIN names USING ({{ blocks.LAUNCH }}, pipe, value)
    WHERE are_instructions AND pipe <> 'scalar'
      AND value & {{ INSTRUCTION_BITS }} = {{ INSTRUCTION_BITS }}
    WINDOW same_value AS (PARTITION BY {{ CORE }}, pipe, value ORDER BY position)
    QUALIFY row_number() OVER same_value % 2 = 1 AND cycles IS NOT NULL
  ),

  regions AS (
    SELECT
      {{ CORE }}, pipe, 'region' AS role, 'Region' || (value & {{ ID_BITS }}) AS name,
      cycle AS start_cycle,
      lead(cycle) OVER same_region - cycle AS cycles
    FROM marks
    WHERE NOT are_instructions AND value & {{ REGION_BIT }} > 0
    WINDOW same_region AS (PARTITION BY {{ CORE }}, pipe, value & {{ ID_BITS }} ORDER BY position)
    QUALIFY value & {{ END_BIT }} = 0 AND lead(value) OVER same_region & {{ END_BIT }} > 0
  )

FROM stretches
UNION ALL BY NAME
FROM instructions
UNION ALL BY NAME
FROM regions
UNION ALL BY NAME
SELECT
  {{ CORE }}, pipe, 'mark' AS role, 'MarkStamp' || value AS name, cycle AS start_cycle, 0 AS cycles
FROM marks
WHERE NOT are_instructions AND value & {{ REGION_BIT }} = 0
