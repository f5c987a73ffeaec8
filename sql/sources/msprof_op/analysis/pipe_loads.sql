-- How busy each pipe was over all of a launch's blocks. It is small, and stored so that `findings`
-- need not plan the formulas.
-- Grain: one row per launch, kind of core and pipe that was counted.
-- Key: capture_id, launch_number, core, pipe.
-- Storage: stored.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set PIPES = {
  'cube': "core <> 'vector'", 'vec': "core <> 'cube'", 'scalar': 'true',
  'mte1': "core <> 'vector'", 'mte2': 'true', 'mte3': 'true', 'fixpipe': "core = 'cube'",
} %}
WITH
  pipes AS (
    SELECT
      {{ blocks.LAUNCH }},
      core,
      cycles,
      unnest({{ PIPES | list }}) AS pipe,
      unnest([
        {% for pipe, has_it in PIPES.items() %}
        CASE WHEN {{ has_it }} THEN {{ pipe }}_busy END,
        {% endfor %}
      ]) AS busy_cycles
    FROM {{ ref('sources.msprof_op.analysis.block_terms') }}
  )

SELECT
  {{ blocks.LAUNCH }}, core, pipe,
  sum(busy_cycles)::DOUBLE AS busy_cycles,
  sum(cycles)::DOUBLE AS cycles
FROM pipes
-- The two come from different passes, so a busy pipe can exceed the cycles, but not by this much.
WHERE busy_cycles <= 2 * cycles AND cycles > 0
GROUP BY ALL
