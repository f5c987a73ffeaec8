-- The ops in which ranks wait for each other, numbered so that the same op has the same number on
-- every rank. Ranks may have begun to collect at different ops, and their clocks may differ. But
-- they leave each op together, so the times between the ends are a pattern that they share: a piece
-- of it is taken from one rank, and looked for on the others. Two ranks that send to each other are
-- a team of their own.
-- Grain: one row per execution of such an op on a device, and peer of a send or a receive.
-- Key: capture_id, device_id, team_id, match_number.
-- Scope: run.
{% set MEMBER = 'capture_id, device_id, group_id' %}
{% set TEAM = 'run, job_number, group_id, replica' %}
{% set HALF_PATTERN, LEAST_OVERLAP, FURTHEST_SHIFT = 8, 4, 1000 %}
WITH
  accompanied AS (
    SELECT capture_id, device_id
    FROM {{ ref('derived.owners') }}
    QUALIFY count(*) OVER (PARTITION BY run) > 1
  ),

  candidates AS MATERIALIZED (
    FROM {{ ref('derived.communication.ops') }} AS op
    SEMI JOIN accompanied USING (capture_id, device_id)
    JOIN {{ ref('data.collective_kinds') }} AS kinds USING (kind)
    WHERE (is_mutual OR is_point_to_point) AND NOT is_inner
  ),

  peers AS (
    SELECT DISTINCT capture_id, collective_index AS op_index, remote_rank
    FROM {{ ref('derived.communication.remote_tasks') }} AS part
    SEMI JOIN (FROM candidates WHERE is_point_to_point) AS op
      ON part.capture_id = op.capture_id AND part.collective_index = op.op_index
  ),

  -- In a larger group, only its tasks show whom a send is for.
  exchanges AS (
    SELECT
      *,
      CASE WHEN rank_count = 2 THEN 1 - group_rank ELSE remote_rank END AS peer,
      CASE WHEN coalesce(rank_count, 0) <> 2 THEN list_sort([group_rank, remote_rank]) END AS pair
    FROM candidates
    LEFT JOIN peers USING (capture_id, op_index)
    WHERE is_point_to_point AND (remote_rank IS NOT NULL OR coalesce(rank_count, 2) = 2)
  ),

  mutual AS (
    SELECT
      {{ MEMBER }}, op_index, is_kernel, is_point_to_point, group_rank, start_ns, duration_ns,
      hash(op_type, CASE WHEN has_equal_counts THEN element_count END) AS signature,
      ends_together AND has_group AND NOT is_fused AS ends_together
    FROM candidates
    WHERE is_mutual
    UNION ALL
    SELECT
      capture_id, device_id, hash(group_id, CASE WHEN peer IS NOT NULL THEN pair END), op_index,
      false, true, group_rank, start_ns, duration_ns,
      -- Who sends.
      hash(CASE WHEN peer IS NOT NULL THEN
        CASE kind WHEN 'send' THEN group_rank WHEN 'receive' THEN peer END
      END),
      false
    FROM exchanges
  ),

  ops AS MATERIALIZED (
    SELECT
      *,
      row_number() OVER in_order AS number,
      start_ns - lag(start_ns + duration_ns) OVER in_order AS approach_ns
    FROM mutual
    WINDOW in_order AS (PARTITION BY {{ MEMBER }} ORDER BY start_ns, op_index)
  ),

  counted AS (
    SELECT
      {{ MEMBER }}, is_point_to_point, min(group_rank) AS group_rank, min(start_ns) AS first_ns,
      count(*) AS op_count
    FROM ops
    GROUP BY ALL
  ),

  seats AS (
    SELECT
      {{ MEMBER }}, run, job_number, replica_number, op_count, first_ns, is_point_to_point,
      coalesce(device.rank, group_rank) AS seat,
      min(process_id) OVER same_seat < max(process_id) OVER same_seat AS is_shared
    FROM counted
    JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    WINDOW same_seat AS (PARTITION BY run, job_number, group_id, seat)
  ),

  -- Replicas can give their groups the same names.
  replicas AS (
    SELECT
      *,
      CASE
        WHEN bool_or(is_shared) OVER (PARTITION BY run, job_number, group_id) THEN replica_number
        ELSE 0
      END AS replica
    FROM seats
  ),

  -- A rank that was captured several times is in a team for each time.
  visits AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY {{ TEAM }}, seat ORDER BY first_ns, capture_id, device_id)
        AS visit
    FROM replicas
    WHERE replica IS NOT NULL
  ),

  -- One op alone makes no pattern.
  members AS MATERIALIZED (
    SELECT
      {{ MEMBER }},
      dense_rank() OVER (ORDER BY {{ TEAM }}, visit) AS team_id,
      row_number() OVER (team ORDER BY op_count = 1, op_count, capture_id, device_id) = 1
        AS is_shortest,
      min(nullif(op_count, 1)) OVER team // 2 + 1 AS middle
    FROM visits
    WINDOW team AS (PARTITION BY {{ TEAM }}, visit)
    QUALIFY count(*) OVER team = 2 OR count(*) OVER team > 2 AND NOT is_point_to_point
  ),

  beats AS NOT MATERIALIZED (
    SELECT *, approach_ns + duration_ns AS beat_ns FROM ops JOIN members USING ({{ MEMBER }})
  ),

  patterns AS (
    SELECT team_id, number, signature, beat_ns
    FROM beats
    WHERE number > 1 AND is_shortest AND abs(number - middle) <= {{ HALF_PATTERN }}
  ),

  fits AS (
    SELECT
      capture_id,
      device_id,
      team_id,
      beat.number - pattern.number AS shift,
      count(*) AS overlap,
      sum((beat.signature <> pattern.signature)::INTEGER) / count(*) AS unlike_ratio,
      sum(abs(beat.beat_ns - pattern.beat_ns)) / count(*) AS misfit_ns
    FROM (FROM beats WHERE number > 1 AND abs(number - middle) <= {{ FURTHEST_SHIFT }}) AS beat
    JOIN patterns AS pattern USING (team_id)
    GROUP BY ALL
  ),

  long_fits AS (
    FROM fits
    QUALIFY shift = 0
      OR overlap >= greatest(max(overlap) OVER (PARTITION BY team_id) / 2, {{ LEAST_OVERLAP }})
  ),

  -- Steps resemble each other, so a shift must fit much better than none.
  shifts AS (
    SELECT
      capture_id,
      device_id,
      team_id,
      arg_min(
        shift, (unlike_ratio, misfit_ns * CASE shift WHEN 0 THEN 1 ELSE 4 END, abs(shift), shift)
      ) AS shift
    FROM long_fits
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id,
  -- With `is_kernel`, its row in `ops`.
  op_index,
  is_kernel,
  is_point_to_point,
  -- The group's, unless it is a send or a receive.
  group_id,
  -- Numbers the groups of all runs.
  team_id,
  number - coalesce(shift, 0) AS match_number,
  -- Equal for ops of the same kind and size.
  signature,
  -- Whether it cannot end on any rank before it does on all.
  ends_together,
  group_rank,
  start_ns,
  duration_ns,
  -- From the end of the group's previous op on the device; NULL for its first.
  approach_ns
FROM beats
LEFT JOIN shifts USING (capture_id, device_id, team_id)
-- An op alone is taken for the first only if no member has more.
WHERE shift IS NOT NULL OR middle IS NULL
