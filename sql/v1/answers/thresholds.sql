-- The thresholds that decide when a rule reports a finding. `opprof thresholds` changes them.
-- Grain: one row per threshold.
-- Key: name.
-- Scope: run.
-- Version: 1.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  in_force (rule, name, value) AS (
    VALUES
    {% for row in table('thresholds') if row.is_public == 'true' %}
    ('{{ row.rule }}', '{{ row.name }}', {{ threshold(row.rule, row.name) }}::DOUBLE)
    {{- ',' if not loop.last }}
    {% endfor %}
  )

SELECT
  -- The name of the threshold, such as `host_bound.idle_ratio`. It starts with its rule.
  rule || '.' || name AS name,
  -- The value that this database uses. The end of the name gives the unit.
  in_force.value,
  -- The value that opprof uses unless you change it.
  listed.value::DOUBLE AS default_value,
  -- What the threshold decides.
  listed.meaning
FROM in_force
JOIN {{ ref('data.thresholds') }} AS listed USING (rule, name)
