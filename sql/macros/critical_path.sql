{# What the views of the critical path share. #}
{% import 'macros/columns.sql' as columns %}

{# The causes in which an op runs. #}
{% set OP_CAUSES = "('kernel', 'transfer', 'unsplit_communication', 'copy')" %}

{# From a row of derived.critical_path.paths. #}
{% macro step(path) -%}
-- The job; joins `runs`.
  {{ path }}.run,
  -- Identifies the path, which is that of one step of one job.
  {{ path }}.path_id AS path_key,
  -- The step on the device where it was longest; joins `steps`. NULL if the job has no steps, and
  -- the path is that of the whole capture.
  {{ columns.key('step', path, 'step_index') }} AS step_key,
  -- That step's number.
  {{ path }}.step_id,
  -- That step's phase: `prefill`, `decode`, `mixed` or NULL.
  {{ path }}.phase,
  -- From the end of the step before to this one's; for a first step, its `duration_ns`.
  {{ path }}.step_ns
{%- endmacro %}
