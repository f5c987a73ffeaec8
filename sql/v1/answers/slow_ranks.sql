-- Which ranks keep the others waiting because they are slower at the same work. Only durations on
-- one device are compared, so the clocks need not agree. A rank is measured against the median.
-- Where several processes have a rank, its row is that of the latest job's slowest replica.
-- Grain: one row per rank of a run.
-- Key: run, rank.
-- Scope: run.
-- Version: 2.
SELECT
  -- The job; joins `runs`.
  run,
  -- The rank; joins `devices`.
  rank,
  -- Its collectives that another rank recorded too. Each group's first op is left out, and so are
  -- ops with a root, and ops between the stages of a pipeline.
  coalesce(compared_count, 0) AS compared_count,
  -- The time over which those ran.
  compared_ns,
  -- Their time after the last of the loaded ranks had arrived.
  transfer_ns,
  -- Their time before that. With `transfer_ns` it makes up their durations.
  wait_ns,
  -- Those that it was the last to reach.
  last_count,
  -- How much later than its peers it arrived, without what it was itself kept waiting and without
  -- `extra_work_ns`. Or how much longer its kernels took than the same ones on other ranks.
  delay_ns,
  -- That as a share of the time that was compared.
  delay_ratio,
  -- Whether it ran next to no kernels between them. Such a rank is no measure for the others.
  -- NULL if its files do not list the kernels.
  is_idle,
  -- Whether its delay holds the job back; NULL if it could not be judged.
  is_slow,
  -- How much later than its peers it arrived because it had more to do.
  extra_work_ns
FROM {{ ref('derived.communication.rank_delays') }}
QUALIFY row_number() OVER (
  PARTITION BY run, rank ORDER BY job_number DESC, is_slow DESC, delay_ratio DESC, process_id
) = 1
