-- The collectives in which all members of a group wait for each other, numbered so that the same
-- op has the same number on every rank. Ranks may have begun to collect at different ops, and their
-- clocks may differ. But they leave each op together, so the times between the ends are a pattern
-- that they share: a piece of it is taken from one rank, and looked for on the others.
-- Grain: one row per execution of such an op on a device, but for its group's first.
-- Key: capture_id, device_id, team_id, meeting_number.
-- Scope: run.
{% import 'macros/answers.sql' as answers %}
{% set MEMBER = answers.DEVICE ~ ', group_hash' %}
{% set TEAM = 'run, job_number, group_hash, replica' %}
{% set HALF_PATTERN, LEAST_OVERLAP, FURTHEST_SHIFT = 8, 4, 1000 %}
WITH
  accompanied AS (
    SELECT {{ answers.DEVICE }}
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
    QUALIFY count(*) OVER (PARTITION BY capture.run) > 1
  ),

  ops AS MATERIALIZED (
    SELECT
      {{ MEMBER }}, local_rank, start_ns, duration_ns,
      -- The ranks of an all-to-all may each send another amount.
      hash(op_type, CASE WHEN NOT regexp_matches(name, '(?i)alltoall') THEN element_count END)
        AS signature,
      row_number() OVER in_order AS number,
      start_ns - lag(start_ns + duration_ns) OVER in_order AS approach_ns
    FROM {{ ref('sources.msprof.communication.collectives') }} AS op
    SEMI JOIN accompanied USING ({{ answers.DEVICE }})
    WHERE NOT regexp_matches(name, '(?i)send|receive|broadcast|hcom_(reduce|scatter|gather)_+\d')
    WINDOW in_order AS (PARTITION BY {{ MEMBER }} ORDER BY start_ns, collective_index)
  ),

  counted AS (
    SELECT
      {{ MEMBER }}, min(local_rank) AS local_rank, min(start_ns) AS first_ns, count(*) AS op_count
    FROM ops
    GROUP BY ALL
  ),

  -- Replicas can give their groups the same names.
  seats AS (
    SELECT
      {{ MEMBER }}, run, job_number, replica_number, op_count, first_ns,
      coalesce(device.rank, local_rank) AS seat,
      min(process_id) OVER same_seat < max(process_id) OVER same_seat AS is_shared
    FROM counted
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING ({{ answers.DEVICE }})
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    WHERE op_count > 1
    WINDOW same_seat AS (PARTITION BY run, job_number, group_hash, seat)
  ),

  -- A rank that was captured several times is in a team for each time.
  members AS MATERIALIZED (
    SELECT
      {{ MEMBER }},
      dense_rank() OVER (ORDER BY {{ TEAM }}, visit) AS team_id,
      row_number() OVER (team ORDER BY op_count, {{ answers.DEVICE }}) = 1 AS is_shortest,
      min(op_count) OVER team // 2 + 1 AS middle
    FROM (
      SELECT
        *,
        row_number() OVER (PARTITION BY {{ TEAM }}, seat ORDER BY first_ns, {{ answers.DEVICE }})
          AS visit
      FROM (
        SELECT
          *,
          CASE
            WHEN bool_or(is_shared) OVER (PARTITION BY run, job_number, group_hash)
              THEN replica_number
            ELSE 0
          END AS replica
        FROM seats
      )
      WHERE replica IS NOT NULL
    )
    WINDOW team AS (PARTITION BY {{ TEAM }}, visit)
    QUALIFY count(*) OVER team > 1
  ),

  beats AS NOT MATERIALIZED (
    SELECT *, approach_ns + duration_ns AS beat_ns
    FROM ops
    JOIN members USING ({{ MEMBER }})
    WHERE number > 1
  ),

  patterns AS (
    SELECT team_id, number, signature, beat_ns
    FROM beats
    WHERE is_shortest AND abs(number - middle) <= {{ HALF_PATTERN }}
  ),

  fits AS (
    SELECT
      {{ answers.DEVICE }},
      team_id,
      beat.number - pattern.number AS shift,
      count(*) AS overlap,
      sum((beat.signature <> pattern.signature)::INTEGER) / count(*) AS unlike_ratio,
      sum(abs(beat.beat_ns - pattern.beat_ns)) / count(*) AS misfit_ns
    FROM (FROM beats WHERE abs(number - middle) <= {{ FURTHEST_SHIFT }}) AS beat
    JOIN patterns AS pattern USING (team_id)
    GROUP BY ALL
  ),

  -- Steps resemble each other, so a shift must fit much better than none.
  shifts AS (
    SELECT
      {{ answers.DEVICE }},
      team_id,
      arg_min(
        shift, (unlike_ratio, misfit_ns * CASE shift WHEN 0 THEN 1 ELSE 4 END, abs(shift), shift)
      ) AS shift
    FROM (
      FROM fits
      QUALIFY shift = 0
        OR overlap >= greatest(max(overlap) OVER (PARTITION BY team_id) / 2, {{ LEAST_OVERLAP }})
    )
    GROUP BY ALL
  )

SELECT
  {{ answers.DEVICE }},
  -- Numbers the groups of all runs.
  team_id,
  number - shift AS meeting_number,
  -- Equal for ops of the same kind and size.
  signature,
  start_ns,
  duration_ns,
  -- How long the device took from the end of the group's previous op to the start of this one.
  approach_ns
FROM beats
JOIN shifts USING ({{ answers.DEVICE }}, team_id)
