-- How busy each pipe was over all of a launch's blocks.
-- Into: core.pipe_loads.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
WITH
  blocks AS (
    {{ terms.block_terms(blocks.PIPES | map(attribute='term')) }}
  ),

  pipes AS (
    SELECT
      {{ blocks.LAUNCH }},
      core,
      cycles,
      unnest({{ blocks.PIPES | map(attribute='name') | list }}) AS pipe,
      unnest([
        {% for pipe in blocks.PIPES %}
        CASE
          WHEN {{ blocks.has_pipe('core', pipe) }} THEN {{ pipe.term }}
        END{{ ',' if not loop.last }}
        {% endfor %}
      ]) AS busy_cycles
    FROM blocks
  )

{{ launches.pipe_loads('pipes') }}
