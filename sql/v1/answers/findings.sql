-- The performance problems that opprof found, with evidence and advice, in the order in which to
-- fix them. A rule has no row if it found nothing or does not apply. A rule has a `not_checked` row
-- if the data that it needs is missing. The times at stake overlap, so do not add them up.
-- Grain: one row per rule, device and subject.
-- Key: run, position.
-- Scope: run.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/devices.sql' as devices %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  requirements (rule, required) AS (
    VALUES
      {% for rule in headers('rules') if rule.requires %}
      ('{{ rule.name.removeprefix('rules.') }}', {{ rule.requires }}){{ ',' if not loop.last }}
      {% endfor %}
  ),

  scopes (rule, applies) AS (
    VALUES
      {% for rule in headers('rules') if rule.applies %}
      ('{{ rule.name.removeprefix('rules.') }}', {{ rule.applies }}){{ ',' if not loop.last }}
      {% endfor %}
  ),

  -- Of the capabilities that a device lacks for a rule, the first is named.
  results AS (
    SELECT
      rule, capture_id, device_id, true AS is_required,
      [name FOR name IN required IF name NOT IN capabilities][1] AS lack
    FROM {{ ref('derived.totals.devices') }} AS device
    CROSS JOIN requirements
    WHERE NOT list_has_all(capabilities, required)
    {% for rule in headers('rules') %}
    UNION ALL BY NAME
    SELECT '{{ rule.name.removeprefix('rules.') }}' AS rule, * FROM {{ ref(rule.name) }}
    {% endfor %}
  ),

  -- Such as the file that has what the loaded ones lack.
  special_advice AS (
    SELECT
      capture_id, topic, arg_min({'evidence': evidence, 'advice': advice}, preference) AS words
    FROM {{ ref('core.capabilities') }} AS stated
    JOIN {{ ref('data.special_advice') }} AS special USING (capability)
    GROUP BY ALL
  ),

  remedies AS (
    FROM {{ ref('core.replayed_remedies') }} AS remedy
    SEMI JOIN (FROM {{ ref('derived.critical_path.jobs') }} WHERE is_replayed) AS job
      USING (capture_id)
  ),

  weighed AS MATERIALIZED (
    SELECT
      results.* REPLACE (
        CASE WHEN device_id <> {{ devices.NONE }} OR task_count IS NOT NULL THEN device_id END
          ::INTEGER AS device_id
      ),
      CASE
        WHEN at_stake_ns IS NULL OR coalesce(at_stake_ratio, window_ns, kernel_ns) IS NULL THEN NULL
        ELSE least(
          coalesce(at_stake_ratio, at_stake_ns / nullif(coalesce(window_ns, kernel_ns), 0), 0), 1
        )
      END AS share,
      -- The replayed steps may lack what was found, or it may have another cause.
      saved_ns / step_ns >= share * {{ threshold('replay', 'reached_ratio') }} AS is_predicted,
      CASE WHEN is_predicted THEN round(greatest(gain_ns, 0))::BIGINT END AS predicted_gain_ns,
      CASE WHEN is_predicted THEN changes END AS predicted_change,
      predicted_gain_ns / step_ns AS gain_ratio,
      coalesce(gain_ratio * window_ns, at_stake_ns) AS worth_ns,
      CASE
        WHEN lack IS NOT NULL THEN NULL
        WHEN severity IS NOT NULL THEN severity
        WHEN coalesce(gain_ratio, share) >= {{ threshold('severity', 'high_ratio') }} THEN 'high'
        WHEN coalesce(gain_ratio, share) >= {{ threshold('severity', 'medium_ratio') }}
          THEN 'medium'
        ELSE 'low'
      END AS grade,
      list_position(['high', 'medium', 'low', 'info'], grade) AS urgency,
      device.rank,
      capture.run,
      special.words
    FROM results
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
    LEFT JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    LEFT JOIN scopes USING (rule)
    LEFT JOIN special_advice AS special
      ON results.capture_id = special.capture_id AND coalesce(lack, results.rule) = special.topic
    LEFT JOIN remedies AS remedy
      ON results.capture_id = remedy.capture_id AND results.device_id = remedy.device_id
      AND results.rule = remedy.rule AND (remedy.op IS NULL OR remedy.op = subject)
    WHERE applies IS NULL OR list_has_all(capabilities, applies)
    -- A lack that the rule saw itself says more than one that it requires.
    QUALIFY is_required IS NULL
      OR count(lack) OVER (PARTITION BY results.rule, results.capture_id, results.device_id) = 1
  ),

  stakes AS MATERIALIZED (
    SELECT
      run, capture_id, device_id, rule, min(urgency) AS urgency, max(at_stake_ns) AS at_stake_ns,
      max(worth_ns) AS worth_ns
    FROM weighed
    WHERE lack IS NULL
    GROUP BY ALL
  ),

  largest AS (
    SELECT
      run, rule AS explains, min(urgency) AS urgency, max(at_stake_ns) AS at_stake_ns,
      max(worth_ns) AS worth_ns
    FROM stakes
    GROUP BY ALL
  ),

  -- What holds up other ranks must spare its own device that much of their waiting.
  symptoms AS (
    SELECT
      cause.capture_id, cause.device_id, cause.rule, min(largest.urgency) AS urgency,
      max(largest.worth_ns) AS worth_ns
    FROM stakes AS cause
    JOIN {{ ref('data.explanations') }} AS explanation USING (rule)
    JOIN largest USING (run, explains)
    LEFT JOIN stakes AS own
      ON cause.capture_id = own.capture_id AND cause.device_id = own.device_id
      AND explains = own.rule
    WHERE least(
      cause.at_stake_ns,
      CASE WHEN on_other_ranks THEN largest.at_stake_ns - coalesce(own.at_stake_ns, 0) END
    ) >= largest.at_stake_ns * {{ threshold('findings', 'explained_ratio') }}
    GROUP BY ALL
  )

SELECT
  -- The name of the run. Joins to `runs`.
  finding.run,
  {{ columns.capture_id('finding') }},
  -- The key of the device. Joins to `devices`. NULL if the finding is about the whole capture.
  {{ columns.key('device', 'finding', 'device_id') }} AS device_key,
  {{ columns.device_id('finding') }},
  -- The device's rank in the job.
  finding.rank,
  -- The name of the rule, such as `host_bound`. Use this column to match findings in scripts.
  finding.rule,
  -- `found` if the rule found a problem, or `not_checked` if the capture does not contain the data
  -- that the rule needs.
  CASE WHEN finding.lack IS NULL THEN 'found' ELSE 'not_checked' END AS status,
  -- The severity: `high`, `medium`, `low`, or `info` if the finding may not be a problem. For most
  -- rules, it depends on `predicted_gain_ratio`, or on `at_stake_ratio` if no gain is predicted.
  finding.grade AS severity,
  -- A short description of the finding.
  CASE
    WHEN finding.lack IS NULL THEN advice.title
    ELSE 'Not checked: ' || replace(finding.rule, '_', ' ')
  END AS title,
  -- The operator, API call, link, rank or load issue that the finding is about.
  finding.subject,
  -- The measurements that support the finding. For a `not_checked` row, the data that is missing.
  coalesce(finding.words.evidence, lacks.evidence, finding.evidence) AS evidence,
  -- The time that the finding affects on this device. A fix often saves less.
  finding.at_stake_ns::BIGINT AS at_stake_ns,
  -- `at_stake_ns` as a share of the device's time in `time_breakdown`. For an operator capture, it
  -- is a share of the total time of the launches.
  finding.share AS at_stake_ratio,
  -- The suggested action. For a `not_checked` row, what to collect or which file to load.
  coalesce(finding.words.advice, lacks.advice, advice.advice) AS advice,
  -- The position of the finding in its run, starting at 1. Findings are sorted by severity, with
  -- data loss first, and then by the predicted gain or, if there is none, by the time at stake. A
  -- finding that explains most of a larger finding comes directly before the larger finding.
  row_number() OVER (
    PARTITION BY finding.run
    ORDER BY
      least(finding.urgency, symptom.urgency) NULLS LAST, finding.rule <> 'data_loss',
      greatest(finding.worth_ns, symptom.worth_ns)::BIGINT DESC, symptom.rule IS NULL,
      finding.at_stake_ns::BIGINT DESC, finding.rule, finding.rank, finding.capture_id,
      finding.device_id NULLS FIRST, finding.subject, finding.variant
  ) AS position,
  -- How much shorter a step would be if the problem were fixed in the whole job, as predicted by a
  -- replay of the job. NULL if there is no prediction.
  finding.predicted_gain_ns,
  -- `predicted_gain_ns` as a share of the step time.
  finding.gain_ratio AS predicted_gain_ratio,
  -- The change that was replayed to predict the gain, in the syntax of `opprof whatif --scale`.
  finding.predicted_change
FROM weighed AS finding
LEFT JOIN symptoms AS symptom
  ON finding.capture_id = symptom.capture_id
  AND finding.device_id = symptom.device_id
  AND finding.rule = symptom.rule
  AND finding.lack IS NULL
LEFT JOIN {{ ref('data.lacks') }} AS lacks USING (lack)
LEFT JOIN {{ ref('data.advice') }} AS advice
  ON finding.rule = advice.rule AND finding.variant IS NOT DISTINCT FROM advice.variant
