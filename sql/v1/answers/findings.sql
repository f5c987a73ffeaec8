-- What is worth mending, with the evidence. A rule that looked and found nothing has no row; one
-- that lacks its input has a `not_checked` row. Times at stake overlap, so do not add them up.
-- Grain: one row per rule, device and subject.
-- Key: run, position.
-- Scope: run.
-- Version: 1.
{% import 'macros/answers.sql' as answers %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/columns.sql' as columns %}
{% from 'macros/answers.sql' import DEVICE, counted, percent, time %}
{% set NO_DEVICE = -1 %}
{# A rule's rows for the devices that lack one of its inputs, which names the first. #}
{% macro lacking(inputs) -%}
SELECT
  {{ DEVICE }},
  CASE
    {% for input in inputs %}
    WHEN has_{{ input }} IS NOT TRUE THEN '{{ input }}'
    {% endfor %}
  END AS lack
FROM devices
WHERE lack IS NOT NULL
{%- endmacro %}
{% set results %}
{% for rule in table('advice') | map(attribute='rule') | unique %}
{% macro threshold(name) %}{{ answers.threshold(rule, name) }}{% endmacro %}
{{ 'UNION ALL BY NAME' if not loop.first }}
SELECT '{{ rule }}' AS rule, * FROM (
  {% include 'rules/macros/' ~ rule ~ '.sql' %}

)
{% endfor %}
{% endset %}
{# The rules are no CTE beside their inputs, since each CTE in a list doubles DuckDB 1.4's work. #}
WITH
  weighed AS (
    WITH {% include 'macros/rule_inputs.sql' %}

    SELECT
      results.*,
      CASE WHEN at_stake_ns IS NOT NULL THEN least(
        coalesce(at_stake_ratio, at_stake_ns / nullif(coalesce(window_ns, kernel_ns), 0), 0), 1
      ) END AS share,
      CASE
        WHEN lack IS NOT NULL THEN NULL
        WHEN severity IS NOT NULL THEN severity
        WHEN share >= {{ answers.threshold('severity', 'high_ratio') }} THEN 'high'
        WHEN share >= {{ answers.threshold('severity', 'medium_ratio') }} THEN 'medium'
        ELSE 'low'
      END AS grade,
      devices.device_key,
      devices.rank
    FROM ({{ results }}) AS results
    LEFT JOIN devices USING ({{ DEVICE }})
  )

SELECT
  -- The job; joins `runs`.
  capture.run,
  {{ columns.capture_id('finding') }},
  -- The device; joins `devices`. NULL if the finding is about the whole capture.
  finding.device_key,
  -- The device's number on its host.
  nullif(finding.device_id, {{ NO_DEVICE }})::INTEGER AS device_id,
  -- The device's rank in the job.
  finding.rank,
  -- The rule, for scripts to match on.
  finding.rule,
  -- `found`, or `not_checked` if the capture lacks what the rule needs.
  CASE WHEN finding.lack IS NULL THEN 'found' ELSE 'not_checked' END AS status,
  -- `high`, `medium` or `low`, mostly by `at_stake_ratio`; `info` for what need not be a fault.
  finding.grade AS severity,
  -- What was found, in a few words.
  CASE
    WHEN finding.lack IS NULL THEN advice.title
    ELSE 'Not checked: ' || replace(finding.rule, '_', ' ')
  END AS title,
  -- The op, call, link, rank or issue that it is about.
  finding.subject,
  -- What shows it, or what is lacking.
  coalesce(lacks.evidence, finding.evidence) AS evidence,
  -- The most time that mending it could save.
  finding.at_stake_ns::BIGINT AS at_stake_ns,
  -- That as a share of the device's time in `time_breakdown`, or of its launches' time.
  finding.share AS at_stake_ratio,
  -- What to try, or what to collect.
  coalesce(lacks.advice, advice.advice) AS advice,
  -- Its place in the run, from 1: by severity, with lost data first, and then by the time at stake.
  row_number() OVER (
    PARTITION BY capture.run
    ORDER BY
      list_position(['high', 'medium', 'low', 'info'], finding.grade) NULLS LAST,
      finding.rule <> 'data_loss', finding.at_stake_ns::BIGINT DESC, finding.rule, finding.rank,
      finding.capture_id, finding.device_id, finding.subject
  ) AS position
FROM weighed AS finding
JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
LEFT JOIN {{ ref('data.lacks') }} AS lacks USING (lack)
LEFT JOIN {{ ref('data.advice') }} AS advice
  ON finding.rule = advice.rule AND finding.variant IS NOT DISTINCT FROM advice.variant
