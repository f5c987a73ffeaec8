-- Puts experiments that did the same work into groups. Names and labels make a group, which what
-- was recorded can divide. Those that this leaves out can still join others with the same kernels
-- and shapes, in such a group or outside one.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% macro differs(value, window) -%}
min({{ value }}) OVER {{ window }} < max({{ value }}) OVER {{ window }}
{%- endmacro %}
WITH
  incomplete AS (
    SELECT DISTINCT capture_id, true AS lacks_tasks
    FROM {{ ref('core.coverage') }}
    WHERE measure IN ('tasks_with_launch', 'launches_with_task', 'replayed_kernels_with_task')
      AND found_count < total_count
  ),

  chips AS (
    SELECT capture_id, min(chip) AS family FROM {{ ref('core.devices') }} GROUP BY ALL
  ),

  simulated AS (
    SELECT capture_id, capability AS simulator
    FROM {{ ref('core.capabilities') }}
    WHERE capability = 'simulated'
  ),

  experiments AS (
    SELECT
      *,
      coalesce(soc_version, family) AS chip,
      -- An iteration that lacks one of its kernels would win.
      coalesce(p50_ns > 0, false) AND (lacks_tasks IS NULL OR per = 'launch') AS is_fit,
      -- `msprof op` times a kernel in its own way, and a whole capture has any number of calls.
      concat_ws(' ', has_timeline, simulator, CASE WHEN per = 'capture' THEN call_count END)
        AS basis,
      -- It may hold several calls of what another capture times one by one.
      call_count > kernel_count * CASE WHEN per = 'step' THEN 1 ELSE 2 END AS is_bundle,
      dense_rank() OVER (ORDER BY run, is_fit, basis, problem, problem_labels) AS namesake_id
    FROM {{ ref('derived.experiments.descriptions') }} AS description
    LEFT JOIN {{ ref('derived.experiments.times') }} AS timed USING (capture_id)
    LEFT JOIN {{ ref('derived.experiments.contents') }} AS held USING (capture_id)
    LEFT JOIN chips USING (capture_id)
    LEFT JOIN simulated USING (capture_id)
    LEFT JOIN incomplete USING (capture_id)
  ),

  suites AS (
    SELECT *, {{ differs('main_stem', 'same_version') }} AS is_in_suite
    FROM experiments
    WINDOW same_version AS (PARTITION BY namesake_id, version)
  ),

  -- What only some captures record divides a group only where those disagree.
  divided AS (
    SELECT
      *,
      CASE WHEN bool_or(is_in_suite) OVER namesakes THEN main_stem END AS own_kernel,
      CASE WHEN {{ differs('ends', 'namesakes') }} THEN coalesce(ends, '?') END AS own_ends,
      CASE WHEN {{ differs('chip', 'namesakes') }} THEN coalesce(chip, '?') END AS own_chip,
      CASE WHEN is_bundle AND {{ differs('per', 'namesakes') }} THEN per END AS own_unit
    FROM suites
    WINDOW namesakes AS (PARTITION BY namesake_id)
  ),

  numbered AS (
    SELECT
      *,
      dense_rank() OVER (ORDER BY namesake_id, own_kernel, own_ends, own_chip, own_unit) AS named_id
    FROM divided
  ),

  -- Such as the same kernels with other inputs, or one version with two very different times.
  doubted AS (
    SELECT
      *,
      coalesce(
        own_ends = '?' OR own_chip = '?'
        OR {{ differs('all_inputs', 'same_ops') }}
        OR (
          ends IS NULL AND max(p50_ns) OVER same_version
            > min(p50_ns) OVER same_version * {{ threshold('experiments', 'repeat_ratio') }}
        ),
        false
      ) AS shows_other_work
    FROM numbered
    WINDOW
      same_ops AS (PARTITION BY named_id, ops),
      same_version AS (PARTITION BY named_id, version)
  ),

  grounded AS MATERIALIZED (
    SELECT
      *,
      CASE
        WHEN NOT is_fit THEN NULL
        WHEN {{ differs('version', 'named') }} AND NOT bool_or(shows_other_work) OVER named
          THEN CASE WHEN bool_and(has_version_label) OVER named THEN 'labels' ELSE 'names' END
        WHEN all_inputs IS NOT NULL THEN 'shapes'
      END AS ground,
      bool_and(ends IS NOT NULL) OVER named AS have_shapes,
      CASE WHEN all_inputs IS NOT NULL THEN concat_ws('|', basis, chip, call_count, ops, all_inputs)
      END AS shapes_key,
      coalesce(string_split(problem, ' '), []) AS problem_words
    FROM doubted
    WINDOW named AS (PARTITION BY named_id)
  ),

  -- As `pingpong` joins `baseline` and `naive`. A name may add to the group's, but not gainsay it.
  joiners AS (
    SELECT own.capture_id, min(host.named_id) AS host_id
    FROM grounded AS own
    JOIN grounded AS host USING (run, shapes_key)
    WHERE own.ground = 'shapes' AND host.ground <> 'shapes'
      AND list_has_all(own.problem_words, host.problem_words)
      AND (own.problem_labels IS NOT DISTINCT FROM host.problem_labels)
    GROUP BY own.capture_id
    HAVING count(DISTINCT host.named_id) = 1
  ),

  keyed AS (
    SELECT
      *,
      CASE
        WHEN ground = 'shapes' THEN coalesce(host_id::VARCHAR, shapes_key)
        WHEN ground IS NOT NULL THEN named_id::VARCHAR
      END AS group_key,
      CASE
        WHEN ground = 'shapes' THEN concat_ws(' ', main_kernel, main_shapes)
        ELSE nullif(
          concat_ws(', ', coalesce(problem, problem_labels), own_kernel, own_ends, own_chip), ''
        )
      END AS workload,
      CASE WHEN have_shapes THEN 'shapes' ELSE ground END AS compared_by
    FROM grounded
    LEFT JOIN joiners USING (capture_id)
  )

SELECT
  capture_id, run, job_number, position, name, labels,
  main_kernel, main_shapes, main_launch_number, busiest_pipe, busiest_pipe_ratio,
  per, call_count, warm_up_count, measured_count, min_ns, p25_ns, p50_ns, p75_ns, max_ns,
  group_key,
  first(workload) OVER hosts_first AS workload,
  first(compared_by) OVER hosts_first AS compared_by
FROM keyed
WINDOW hosts_first AS (PARTITION BY run, group_key ORDER BY host_id NULLS FIRST, position)
