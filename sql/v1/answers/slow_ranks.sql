-- Which ranks make the other ranks wait, because they need more time for the same work. Only
-- durations that were measured on one device are compared, so the clocks of the ranks do not need
-- to be synchronized. Each rank is compared with the median. If several processes have the same
-- rank, the row describes the slowest replica in the latest job.
-- Grain: one row per rank of a run.
-- Key: run, rank.
-- Scope: run.
-- Version: 2.
SELECT
  -- The name of the run that this row belongs to; joins `runs`.
  run,
  -- The rank; joins `devices.rank`.
  rank,
  -- The number of this rank's collectives that were compared, which requires that another rank also
  -- recorded them. The first collective of each group, collectives that have a root rank, and
  -- collectives between pipeline stages are excluded.
  coalesce(compared_count, 0) AS compared_count,
  -- The length of the period over which the compared collectives ran, including the time between
  -- them.
  compared_ns,
  -- The time in the compared collectives after the last of the loaded ranks had arrived.
  transfer_ns,
  -- The time in the compared collectives before the last of the loaded ranks had arrived. `wait_ns`
  -- plus `transfer_ns` is the total duration of these collectives.
  wait_ns,
  -- The number of compared collectives at which this rank arrived last.
  last_count,
  -- How much later this rank arrived at collectives than the other ranks, excluding the time that
  -- it had to wait itself and excluding `extra_work_ns`. If the rank is judged by its kernels
  -- instead, this is how much longer its kernels took than the same kernels on other ranks.
  delay_ns,
  -- `delay_ns` as a share of the time that was compared.
  delay_ratio,
  -- Whether this rank ran almost no kernels between the compared collectives. An idle rank is not
  -- used as a reference for the other ranks. NULL if the files of the rank do not list kernels.
  is_idle,
  -- Whether this is a slow rank, whose delay slows down the job. The limit is
  -- `slow_rank.delay_ratio` in `thresholds`. NULL if the rank could not be judged.
  is_slow,
  -- How much later this rank arrived at collectives than the other ranks because it had more work.
  extra_work_ns
FROM {{ ref('derived.communication.rank_delays') }}
QUALIFY row_number() OVER (
  PARTITION BY run, rank ORDER BY job_number DESC, is_slow DESC, delay_ratio DESC, process_id
) = 1
