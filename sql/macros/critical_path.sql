{# What the views of the critical path share. #}
{% import 'macros/columns.sql' as columns %}

{# The causes in which an op runs. #}
{% set OP_CAUSES = "('kernel', 'transfer', 'unsplit_communication', 'copy')" %}

{# From a row of derived.critical_path.paths. #}
{% macro step(path) -%}
-- The name of the run that this row belongs to; joins `runs`.
  {{ path }}.run,
  -- Identifies the critical path. Each path belongs to one step of one job.
  {{ path }}.path_id AS path_key,
  -- The step, on the device where the step took longest; joins `steps`. NULL if the job has no
  -- steps, in which case the path covers the whole capture.
  {{ columns.key('step', path, 'step_index') }} AS step_key,
  -- The number of the step. NULL if the job has no steps.
  {{ path }}.step_id,
  -- The phase of a serving step: `prefill`, `decode` or `mixed`. NULL in training, or if the phase
  -- is unknown.
  {{ path }}.phase,
  -- The step time, from the end of the previous step to the end of this step. For a first step, it
  -- is `steps.duration_ns`.
  {{ path }}.step_ns
{%- endmacro %}
